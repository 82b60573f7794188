"""Making a stored change known: to the room's gateways, the log and the metrics."""

from msgspec import Struct

from fleetfire.server.rpc.batcher import Batcher
from fleetfire.server.rpc.messages import Push, Unseat, inbox_of
from fleetfire_rooms import logs, metrics
from fleetfire_rooms.room.change import Outcome
from fleetfire_rooms.room.state import Room


class Asker(Struct, frozen=True, gc=False):
    """A gateway that waits for an answer, and the number that it gave its request."""

    gateway: str
    number: int


class Publisher:
    def __init__(self, batcher: Batcher) -> None:
        self._batcher = batcher

    def publish(self, before: Room | None, outcome: Outcome, asker: Asker | None = None) -> None:
        """The push to `asker` carries its number, and so is also its answer."""
        room = outcome.room
        logs.log_events(outcome)
        metrics.count_events(outcome)
        # With no events it is still worth sending: this may repeat a change whose first push was lost.
        push = Push(room.setup.code, room.head, outcome.events)
        gateways = room.gateways
        if asker:
            gateways.discard(asker.gateway)
            self._batcher.send(inbox_of(asker.gateway), push, asker.number)
        for gateway in gateways:
            self._batcher.send(inbox_of(gateway), push)
        if before is not None:
            self._unseat_replaced_sockets(before, room)

    def remind(self, room: Room) -> None:
        """Tell its gateways how far the room has come. One that is behind asks for the rest."""
        for gateway in room.gateways:
            self._batcher.send(inbox_of(gateway), Push(room.setup.code, room.head, []))

    def _unseat_replaced_sockets(self, before: Room, room: Room) -> None:
        for old, new in ((before.host, room.host), (before.guest, room.guest)):
            lost, held = old and old.connection, new and new.connection
            if lost and held and held is not lost and not held.is_same(lost.gateway, lost.number):
                metrics.RESUMES.inc()
                self._batcher.send(inbox_of(lost.gateway), Unseat(room.setup.code, lost.number))
