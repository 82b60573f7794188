"""The newest state that this replica has seen of each open room. It may be stale, or lost, at any time."""

from collections.abc import Set

from msgspec import Struct

from fleetfire.clock import Millis
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import Broker
from fleetfire_rooms.room.state import Room

# About 20 MB. Events that are not kept are read from the broker.
MAX_KEPT_EVENTS = 100_000


class KeptEvents(Struct, gc=False):
    """A room's events from `n` = `after` + 1 on. Each of its states hands this same object to the next."""

    after: int
    texts: list[str]


class Stored(Struct, gc=False):
    """A room, and its last record. A room from the archive has none."""

    room: Room
    events: KeptEvents
    seq: int = 0
    data: bytes = b""
    revision: int = 0
    trail: tuple[int, ...] = ()
    # Of the record that holds the room's setup.
    setup_seq: int = 0
    # The bytes of all of the room's records, and at how many the next snapshot is due.
    size: int = 0
    snapshot_at: int = 0
    # The cache's `epoch` when the broker last gave or took this record.
    epoch: int = 0
    # The room's next deadline and the gateways that it depends on, noted when deadlines are first checked.
    due: Millis | None = None
    gateways: frozenset[str] = frozenset()


class RoomCache(dict[RoomCode, Stored]):
    """It holds no room that is closed or asleep, so `MAX_ROOMS` bounds it."""

    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._doubts = 0
        # The relaxed rooms that have been read or written since someone last emptied this.
        self.touched_relaxed: dict[RoomCode, Stored] = {}

    @property
    def epoch(self) -> int:
        """Rises whenever the store may have been restored.

        It then uses sequence numbers again, so an append after an earlier epoch's `seq` proves nothing.
        """
        return self._broker.generation + self._doubts

    def remember(self, stored: Stored, epoch: int, *, in_place_of: Stored | None) -> Stored:
        """`in_place_of` is what was cached when the broker was asked, since answers overtake each other."""
        code, stored.epoch = stored.room.setup.code, epoch
        known = self.get(code)
        if known and known.events is not stored.events:
            _share_events(known, stored)
        if stored.room.closed:
            self.forget(code)
        elif known is None or known is in_place_of or (known.epoch, known.seq) < (epoch, stored.seq):
            self[code] = stored
        if stored.room.setup.relaxed:
            self.touched_relaxed[code] = self.get(code, stored)
        return stored

    def forget(self, code: RoomCode) -> None:
        self.pop(code, None)

    def keep_only(self, codes: Set[str]) -> None:
        """For a reader that is no replica, and so has nothing else to empty its cache."""
        self.touched_relaxed.clear()
        for code in self.keys() - codes:
            self.forget(code)

    def trusted(self, code: RoomCode) -> Stored | None:
        stored = self.get(code)
        return stored if stored and stored.epoch == self.epoch else None

    def doubt_all(self) -> None:
        self._doubts += 1

    async def trim(self) -> None:
        """Let go of the events past the limit, keeping those of the rooms that are nearest to closing."""
        kept = 0
        for stored in self.values():
            kept += len(stored.events.texts)
            if kept > MAX_KEPT_EVENTS:
                stored.events.after, stored.events.texts = stored.room.head, []


def _share_events(known: Stored, stored: Stored) -> None:
    """A room that is read afresh keeps the earlier events that were at hand, if the two runs overlap."""
    kept, fresh = known.events, stored.events
    overlap = kept.after + len(kept.texts) - fresh.after
    # After a restore they differ.
    if 0 < overlap <= len(kept.texts) and kept.texts[-overlap:] == fresh.texts[:overlap]:
        kept.texts += fresh.texts[overlap:]
        stored.events = kept
