"""Rooms in the broker's log, with a cache in front that may be stale or lost at any moment."""

from collections.abc import Callable, Sequence
from time import perf_counter

from msgspec import Raw, Struct

from fleetfire.clock import Millis
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import Broker, Conflict, Unavailable
from fleetfire.server.refusal import Refusal
from fleetfire_rooms import metrics
from fleetfire_rooms.room.change import Outcome
from fleetfire_rooms.room.seating import no_such_room
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.storage.records import (
    RECORD_VERSION,
    ROOM_LOG,
    TRAIL_LENGTH,
    Record,
    decode_record,
    encode_record,
)

# Every lost race means that another writer got through, and a room has few writers.
MAX_ATTEMPTS = 16


class Stored(Struct):
    """A room's newest record, as far as this replica knows."""

    seq: int
    record: Record
    room: Room
    # Worked out by the timekeeper when it first sees this record.
    due: Millis | None = None
    gateways: frozenset[str] = frozenset()


# A cached room, and what a command would make of it.
Proposal = tuple[Stored, Outcome]


class Commit(Struct):
    before: Room | None
    stored: Stored
    outcome: Outcome

    @property
    def changed(self) -> bool:
        return self.outcome.room is not self.before


class Store:
    def __init__(self, broker: Broker) -> None:
        self.log = broker.stream(ROOM_LOG)
        # Open rooms only, so the room cap bounds it.
        self.cache: dict[RoomCode, Stored] = {}

    async def find(self, code: RoomCode) -> Stored | None:
        """The room as the broker has it now."""
        entry = await self.log.last(code)
        if entry is None:
            self.cache.pop(code, None)
            return None
        record = decode_record(entry.data)
        return self._remember(Stored(entry.seq, record, record.room))

    async def load(self, code: RoomCode) -> Stored:
        stored = await self.find(code)
        if stored is None:
            raise no_such_room()
        return stored

    async def create(self, outcome: Outcome) -> Commit:
        """Raises `Conflict` if the code is in use."""
        return Commit(None, await self._append(None, outcome), outcome)

    async def change(self, code: RoomCode, decide: Callable[[Room], Outcome]) -> Commit:
        """Decide on the newest state, and store the outcome if that is still the newest.

        Only an append is checked by the broker. So a refusal, or a decision to change nothing, counts
        only when it was made on state that has just been read.
        """
        cached = self.cache.get(code)
        (metrics.CACHE_HITS if cached else metrics.CACHE_MISSES).count += 1
        for _ in range(MAX_ATTEMPTS):
            stored = cached or await self.load(code)
            try:
                outcome = decide(stored.room)
                if outcome.room is not stored.room:
                    return Commit(stored.room, await self._append(stored, outcome), outcome)
                if cached is None:
                    return Commit(stored.room, stored, outcome)
            except Refusal:
                if cached is None:
                    raise
            except Conflict:
                metrics.CONFLICTS.inc()
            cached = None
        raise Unavailable(f"Room {code} is changing too fast.")

    async def try_changes(self, proposals: Sequence[Proposal]) -> list[Commit | None]:
        """Store many outcomes together. One that gets None must be decided again, by `change`."""
        records = [_record(outcome, previous) for previous, outcome in proposals]
        appends = [
            (record.room.setup.code, encode_record(record), previous.seq)
            for record, (previous, _) in zip(records, proposals, strict=True)
        ]
        began = perf_counter()
        seqs = await self.log.try_appends(appends)
        stored = len(seqs) - seqs.count(None)
        metrics.COMMIT_SECONDS.observe(perf_counter() - began, stored)
        metrics.CACHE_HITS.count += stored
        return [
            Commit(previous.room, self._remember(Stored(seq, record, record.room)), outcome) if seq else None
            for seq, record, (previous, outcome) in zip(seqs, records, proposals, strict=True)
        ]

    async def _append(self, previous: Stored | None, outcome: Outcome) -> Stored:
        record, after = _record(outcome, previous), previous.seq if previous else 0
        began = perf_counter()
        seq = await self.log.append(record.room.setup.code, encode_record(record), after=after)
        metrics.COMMIT_SECONDS.observe(perf_counter() - began)
        return self._remember(Stored(seq, record, record.room))

    def _remember(self, stored: Stored) -> Stored:
        code = stored.room.setup.code
        known = self.cache.get(code)
        if stored.room.closed:
            self.cache.pop(code, None)
        elif known is None or known.seq < stored.seq or known.room.setup != stored.room.setup:
            self.cache[code] = stored
        return stored


def _record(outcome: Outcome, previous: Stored | None) -> Record:
    return Record(
        version=RECORD_VERSION,
        revision=previous.record.revision + 1 if previous else 1,
        trail=(previous.seq, *previous.record.trail[: TRAIL_LENGTH - 1]) if previous else (),
        events=list(map(Raw, outcome.events)),
        room=outcome.room,
    )
