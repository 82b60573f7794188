"""One step in a room's life, while it is being worked out."""

from collections.abc import Mapping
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


class Outcome(Struct, frozen=True, gc=False):
    room: Room
    events: list[str]
    # The same events before they were written out, for logs and metrics.
    facts: list[Fact]


def unchanged(room: Room) -> Outcome:
    return Outcome(room, [], [])


class Change:
    def __init__(self, room: Room, context: Context, cause: Mapping[str, object] | None = None) -> None:
        """`cause` is further fields for the first event, which tell what command it answers."""
        self.room = room
        self.context = context
        self.now = context.now
        self._facts: list[Fact] = []
        self._cause = cause or {}

    def update(self, **fields: Any) -> None:
        self.room = replace(self.room, **fields)

    def update_player(self, seat: Seat, **fields: Any) -> None:
        self.room = replace(self.room, **{seat: replace(self.room.player(seat), **fields)})

    def tell(self, *facts: Fact) -> None:
        self._facts += facts

    def outcome(self) -> Outcome:
        facts = self._facts
        if not facts:
            return unchanged(self.room)
        awaited = awaited_in(self.room)
        room = with_wait(self.room, awaited, self.now)
        deadline = room.wait.deadline if room.wait else None
        head, extra = room.head + len(facts), self._cause
        events = []
        for n, fact in enumerate(facts, room.head + 1):
            if n == head and not room.closed and _may_move_timeouts(facts):
                extra = {**extra, "expires": expiries(room, self.context.policy)}
            follows = awaited if n == head else None
            events.append(stamp(fact, n=n, at=self.now, awaited=follows, deadline=deadline, extra=extra))
            extra = {}
        return Outcome(replace(room, head=head), events, facts)


def _may_move_timeouts(facts: list[Fact]) -> bool:
    return not _LEAVE_TIMEOUTS_ALONE.issuperset([fact.type for fact in facts])
