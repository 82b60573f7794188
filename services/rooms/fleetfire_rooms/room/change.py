"""One step in a room's life, while it is being worked out."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from fleetfire.games.facts import Fact
from fleetfire.games.seats import Seat
from fleetfire.protocol.events import stamp
from fleetfire_rooms.room.context import Context
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.room.timeouts import expiries
from fleetfire_rooms.room.waits import awaited_in, with_wait

_LEAVE_TIMEOUTS_ALONE = frozenset({"READIED", "FIRED", "REPORTED", "GUST", "DREW", "CHATTED", "RELAYED"})


class Outcome(Struct, frozen=True):
    room: Room
    events: list[str]
    # The same events before they were written out, for logs and metrics.
    facts: list[Fact]


def unchanged(room: Room) -> Outcome:
    return Outcome(room, [], [])


class Change:
    def __init__(self, room: Room, context: Context, **cause: object) -> None:
        """`cause` is further fields for the first event, which tell what command it answers."""
        self.room = room
        self.context = context
        self.now = context.now
        self._facts: list[Fact] = []
        self._cause = cause

    def update(self, **fields: Any) -> None:
        self.room = replace(self.room, **fields)

    def update_player(self, seat: Seat, **fields: Any) -> None:
        self.room = replace(self.room, **{seat: replace(self.room.player(seat), **fields)})

    def tell(self, *facts: Fact) -> None:
        self._facts += facts

    def outcome(self) -> Outcome:
        if not self._facts:
            return unchanged(self.room)
        awaited = awaited_in(self.room)
        room = with_wait(self.room, awaited, self.now)
        head = room.head + len(self._facts)
        last: dict[str, object] = {}
        if not (room.closed or all(fact.type in _LEAVE_TIMEOUTS_ALONE for fact in self._facts)):
            last["expires"] = expiries(room, self.context.policy)
        events = [
            stamp(
                fact,
                n=n,
                at=self.now,
                awaited=awaited if n == head else None,
                deadline=room.wait.deadline if room.wait else None,
                **(self._cause if n == room.head + 1 else {}),
                **(last if n == head else {}),
            )
            for n, fact in enumerate(self._facts, room.head + 1)
        ]
        return Outcome(replace(room, head=head), events, self._facts)
