"""Every room's records, in one stream of the broker. Nothing outside this package sees that stream."""

from collections.abc import Sequence
from time import perf_counter

from msgspec import Raw

from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import Broker, BrokerError
from fleetfire_rooms import metrics
from fleetfire_rooms.room.change import Outcome
from fleetfire_rooms.room.seating import no_such_room
from fleetfire_rooms.storage.cache import RoomCache, Stored
from fleetfire_rooms.storage.history import History
from fleetfire_rooms.storage.records import (
    RECORD_VERSION,
    ROOM_LOG,
    TRAIL_LENGTH,
    Record,
    decode_record,
    encode_record,
)


class RoomLog:
    """Whatever it reads or writes also goes into its cache."""

    def __init__(self, broker: Broker) -> None:
        self._stream = broker.stream(ROOM_LOG)
        self.cache = RoomCache()
        self.history = History(self._stream)

    async def find(self, code: RoomCode) -> Stored | None:
        """The room as the broker has it now. Raises `TooNew`."""
        entry = await self._stream.last(code)
        if entry is None:
            self.cache.forget(code)
            return None
        record = decode_record(entry.data)
        return self.cache.remember(Stored(entry.seq, record, record.room))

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
        records = [_record(previous, outcome) for previous, outcome in steps]
        appends = [
            (record.room.setup.code, encode_record(record), record.trail[0] if record.trail else 0)
            for record in records
        ]
        began = perf_counter()
        seqs = await self._stream.append_all(appends)
        seconds = perf_counter() - began
        results: list[Stored | BrokerError] = []
        for seq, record in zip(seqs, records, strict=True):
            if isinstance(seq, int):
                metrics.COMMIT_SECONDS.observe(seconds)
                results.append(self.cache.remember(Stored(seq, record, record.room)))
            else:
                results.append(seq)
        return results

    async def revisions(self) -> dict[RoomCode, int]:
        """Every stored room, open or closed, with its number of records."""
        return {RoomCode(key): count for key, count in (await self._stream.keys()).items()}

    async def purge(self, code: RoomCode) -> None:
        await self._stream.purge(code)

    async def probe(self) -> None:
        """Raises `Unavailable` unless the broker could take a record now."""
        await self._stream.size()


def _record(previous: Stored | None, outcome: Outcome) -> Record:
    return Record(
        version=RECORD_VERSION,
        revision=previous.record.revision + 1 if previous else 1,
        trail=(previous.seq, *previous.record.trail[: TRAIL_LENGTH - 1]) if previous else (),
        events=list(map(Raw, outcome.events)),
        room=outcome.room,
    )
