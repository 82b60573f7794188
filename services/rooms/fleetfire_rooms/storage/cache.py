"""The newest record that this replica has seen of each open room. It may be stale, or lost, at any time."""

from msgspec import Struct

from fleetfire.clock import Millis
from fleetfire.protocol.room_code import RoomCode
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.storage.records import Record


class Stored(Struct):
    """A record, with its sequence number in the log."""

    seq: int
    record: Record
    room: Room
    # The room's next deadline and the gateways that it depends on, noted when deadlines are first checked.
    due: Millis | None = None
    gateways: frozenset[str] = frozenset()


class RoomCache(dict[RoomCode, Stored]):
    """It holds no closed room, so `MAX_ROOMS` bounds it."""

    def remember(self, stored: Stored) -> Stored:
        setup = stored.room.setup
        known = self.get(setup.code)
        if stored.room.closed:
            self.forget(setup.code)
        # Answers can overtake each other, so keep the later record, unless the code now names another room.
        elif known is None or known.seq < stored.seq or known.room.setup != setup:
            self[setup.code] = stored
        return stored

    def forget(self, code: RoomCode) -> None:
        self.pop(code, None)
