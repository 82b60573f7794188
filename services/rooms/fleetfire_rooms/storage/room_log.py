"""Every room's records, in one stream of the broker. Nothing outside this package sees that stream."""

from collections.abc import Sequence
from contextlib import suppress
from time import perf_counter

import structlog
from msgspec import Raw, to_builtins
from msgspec.structs import replace

from fleetfire.protocol.room_code import RoomCode, is_room_code
from fleetfire.server.broker import Broker, BrokerError, Entry, Unavailable, Usage
from fleetfire_rooms import metrics
from fleetfire_rooms.room.change import Outcome
from fleetfire_rooms.room.seating import no_such_room
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.storage.cache import KeptEvents, RoomCache, Stored
from fleetfire_rooms.storage.changes import changes
from fleetfire_rooms.storage.damage import DamageList
from fleetfire_rooms.storage.history import History, Purged
from fleetfire_rooms.storage.packed import PackedRooms, split_events
from fleetfire_rooms.storage.readings import Readings
from fleetfire_rooms.storage.records import (
    RECORD_VERSION,
    ROOM_LOG,
    TRAIL_LENGTH,
    Damaged,
    Record,
    Snapshot,
    encode_record,
    reading,
    room_from,
)

log = structlog.get_logger(__name__)

# A snapshot is due when the records since the last are this many times its size. In `classic` that is
# every 30th record, so a room that is in no cache is read in three or four round trips.
SNAPSHOT_SPACING = 10

_TRIAL_KEY = "trial-write"
# More than the largest record, so that the store does not pass for healed while it would refuse one.
_TRIAL_BYTES = 32_000


class RoomLog:
    """Whatever it reads or writes also goes into its cache."""

    def __init__(self, broker: Broker) -> None:
        self._stream = broker.stream(ROOM_LOG)
        self.cache = RoomCache(broker)
        self.history = History(self._stream)
        self.packed = PackedRooms(broker)
        self.damage = DamageList()
        # Nothing has been stored since the start, or since a write failed.
        self.needs_trial_write = True
        self._highest_seq = 0
        # Apart from the history's, so that no move waits behind a spectator's long reading.
        self._readings = Readings()

    async def find(self, code: RoomCode) -> Stored | None:
        """The room as the broker has it now, open or closed. Raises `TooNew` or `Damaged`."""
        cached, epoch = self.cache.get(code), self.cache.epoch
        try:
            with suppress(Purged):
                if entry := await self._stream.last(code):
                    if cached and (cached.seq, cached.data) == (entry.seq, entry.data):
                        cached.epoch = epoch
                        return cached
                    return await self._catch_up(entry, cached, epoch)
            self.cache.forget(code)
            return await self.packed.find(code)
        except Damaged as damage:
            self.cache.forget(code)
            self.damage.note_room(code, damage.why)
            raise

    async def load(self, code: RoomCode) -> Stored:
        """As `find`, but a missing room is a `Refusal`."""
        stored = await self.find(code)
        if stored is None:
            raise no_such_room()
        return stored

    async def append(self, steps: Sequence[tuple[Stored | None, Outcome]]) -> list[Stored | BrokerError]:
        """Store each outcome after the record that it was decided on, which is None for a new room.

        Where that is no longer the room's last record, the result is a `Conflict`.
        """
        drafts = [_draft(previous, outcome) for previous, outcome in steps]
        appends = [
            (draft.room.setup.code, draft.data, previous.seq if previous else 0)
            for (previous, _), draft in zip(steps, drafts, strict=True)
        ]
        began, epoch = perf_counter(), self.cache.epoch
        seqs = await self._stream.append_all(appends)
        seconds = perf_counter() - began
        results: list[Stored | BrokerError] = []
        for seq, (previous, outcome), draft in zip(seqs, steps, drafts, strict=True):
            if isinstance(seq, int):
                metrics.COMMIT_SECONDS.observe(seconds)
                self._highest_seq = max(self._highest_seq, seq)
                _complete(draft, seq, outcome.events)
                results.append(self.cache.remember(draft, epoch, in_place_of=previous))
            else:
                if isinstance(seq, Unavailable):
                    self.needs_trial_write = True
                    metrics.WRITE_FAILURES.inc()
                results.append(seq)
        return results

    async def write_whole(self, room: Room, events: list[str]) -> None:
        """Store a room with all of its past. If that fits in one record, it appears all at once."""
        stored, head = None, 0
        for part in split_events(events):
            before, head = head, head + len(part)
            [result] = await self.append(
                [(stored, Outcome(replace(room, head=head), events[before:head], []))]
            )
            if isinstance(result, BrokerError):
                raise result
            stored = result
        # The next snapshot is due in step with the size of the last, so end on a small one. It may be lost.
        await self.append([(stored and replace(stored, snapshot_at=0), Outcome(room, [], []))])

    async def revisions(self) -> dict[RoomCode, int]:
        """Every room that has records, with their number."""
        counts = await self._stream.keys()
        counts.pop(_TRIAL_KEY, None)
        self.damage.note_foreign_keys({key for key in counts if not is_room_code(key)})
        return {RoomCode(key): count for key, count in counts.items() if is_room_code(key)}

    async def purge(self, code: RoomCode) -> None:
        await self._stream.purge(code)
        self.cache.forget(code)

    async def usage(self) -> Usage:
        return await self._stream.usage()

    async def probe(self) -> None:
        """Raises `Unavailable` unless the stream has a leader that could take a record."""
        reached = self._highest_seq
        last_seq = await self._stream.last_seq()
        if last_seq < reached:
            log.warning("the store has gone back, as after a restore", last_seq=last_seq, was=reached)
            self.cache.doubt_all()
        self._highest_seq = last_seq if last_seq < reached else max(last_seq, self._highest_seq)

    async def write_on_trial(self) -> None:
        """Raises `Unavailable` unless the store takes a write."""
        self.needs_trial_write = False
        try:
            await self._stream.append(_TRIAL_KEY, bytes(_TRIAL_BYTES))
            await self._stream.purge(_TRIAL_KEY)
        except Unavailable:
            self.needs_trial_write = True
            raise

    async def _catch_up(self, last: Entry, cached: Stored | None, epoch: int) -> Stored:
        def newly_cached() -> Stored | None:
            latest = self.cache.trusted(RoomCode(last.key))
            return latest if latest and latest is not cached and latest.seq >= last.seq else None

        async def read() -> Stored:
            return self.cache.remember(await self._read(last), epoch, in_place_of=cached)

        return await self._readings.once(last.key, newly_cached, read)

    async def _read(self, last: Entry) -> Stored:
        entries: list[Entry] = []
        records: list[Record] = []
        async for entry, record in self.history.walk_back(last):
            entries.insert(0, entry)
            records.insert(0, record)
            if snapshot := record.snapshot:
                break
        else:
            raise Damaged("None of its records holds a whole state.")
        with_setup = await self.history.record_at(snapshot.setup_seq, last) if snapshot.setup_seq else record
        room = room_from(records, with_setup)
        if room.setup.code != last.key:
            raise Damaged("Its record is another room's.")
        with reading():
            texts = [text for record in records for text in record.event_texts]
        return Stored(
            room,
            KeptEvents(room.head - len(texts), texts),
            last.seq,
            last.data,
            records[-1].revision,
            records[-1].trail,
            setup_seq=snapshot.setup_seq or entries[0].seq,
            size=snapshot.bytes_before + sum(len(entry.data) for entry in entries),
            snapshot_at=_next_snapshot(snapshot, entries[0].data),
        )


def _record(previous: Stored | None, outcome: Outcome) -> Record:
    events = list(map(Raw, outcome.events))
    if previous is None:
        return Record(RECORD_VERSION, 1, (), events, to_builtins(outcome.room), Snapshot(0, 0))
    seq, older = previous.seq, previous.trail
    trail = (seq, seq - older[0], *older[1 : TRAIL_LENGTH - 1]) if older else (seq,)
    if previous.size < previous.snapshot_at:
        return Record(
            RECORD_VERSION, previous.revision + 1, trail, events, changes(previous.room, outcome.room)
        )
    state = to_builtins(outcome.room)
    del state["setup"]
    snapshot = Snapshot(previous.setup_seq, previous.size)
    return Record(RECORD_VERSION, previous.revision + 1, trail, events, state, snapshot)


def _draft(previous: Stored | None, outcome: Outcome) -> Stored:
    """The room as it will be stored, but for its place in the stream and its new events."""
    record = _record(previous, outcome)
    data = encode_record(record)
    previous = previous or Stored(outcome.room, KeptEvents(0, []))
    return Stored(
        outcome.room,
        previous.events,
        0,
        data,
        record.revision,
        record.trail,
        previous.setup_seq,
        previous.size + len(data),
        _next_snapshot(record.snapshot, data) if record.snapshot else previous.snapshot_at,
    )


def _complete(draft: Stored, seq: int, events: list[str]) -> None:
    draft.seq, draft.setup_seq = seq, draft.setup_seq or seq
    head_before = draft.room.head - len(events)
    if draft.events.after + len(draft.events.texts) != head_before:
        draft.events = KeptEvents(head_before, [])
    draft.events.texts += events


def _next_snapshot(snapshot: Snapshot, data: bytes) -> int:
    return snapshot.bytes_before + (1 + SNAPSHOT_SPACING) * len(data)
