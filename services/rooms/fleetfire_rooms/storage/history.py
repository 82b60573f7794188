"""A room's earlier records and events, read back along the trail."""

import asyncio
from collections.abc import AsyncIterator

from fleetfire.server.broker import Entry, Stream, Unavailable
from fleetfire_rooms.storage.cache import Stored
from fleetfire_rooms.storage.readings import Readings
from fleetfire_rooms.storage.records import Damaged, Record, decode_record, reading


class Purged(Unavailable):
    """The room went to the archive during the reading. Asked again, it will be found there."""


class History:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._readings = Readings()

    async def after(self, stored: Stored, since: int) -> list[str]:
        """The events from `since + 1` up to this state's head."""
        if (kept := _kept_after(stored, since)) is not None:
            return kept
        return await self._readings.once(
            stored.room.setup.code,
            lambda: _kept_after(stored, since),
            lambda: self._read_after(stored, since),
        )

    async def _read_after(self, stored: Stored, since: int) -> list[str]:
        head, kept = stored.room.head, stored.events
        newest_first: list[str] = []
        async for _, record in self.walk_back(Entry(stored.seq, stored.room.setup.code, stored.data)):
            with reading():
                newest_first += record.event_texts[::-1]
            if len(newest_first) >= head - since:
                break
        else:
            raise Damaged("Its records hold too few events.")
        events = newest_first[: head - since][::-1]
        # So that asking for a long game again and again costs little.
        if since < kept.after <= head:
            kept.texts[:0] = events[: kept.after - since]
            kept.after = since
        return events

    async def walk_back(self, last: Entry) -> AsyncIterator[tuple[Entry, Record]]:
        """This entry, and then each earlier one of its room."""
        record = decode_record(last.data)
        yield last, record
        while record.trail:
            for found in await asyncio.gather(*map(self._stream.get, record.earlier_seqs)):
                entry, later = await self._require(found, last), record
                record = decode_record(entry.data)
                if record.revision != later.revision - 1:
                    raise Damaged(f"Record {entry.seq} is not the one before revision {later.revision}.")
                yield entry, record

    async def record_at(self, seq: int, last: Entry) -> Record:
        return decode_record((await self._require(await self._stream.get(seq), last)).data)

    async def _require(self, earlier: Entry | None, last: Entry) -> Entry:
        if earlier is not None and earlier.key == last.key:
            return earlier
        # NATS 2.9 may have to purge a closed room record by record, oldest first.
        if b'"type":"CLOSED"' not in last.data and await self._stream.get(last.seq) == last:
            raise Damaged(f"A record before {last.seq} is missing.")
        raise Purged(f"Room {last.key} was purged while it was being read.")


def _kept_after(stored: Stored, since: int) -> list[str] | None:
    head, kept = stored.room.head, stored.events
    if since >= head:
        return []
    return kept.texts[since - kept.after : head - kept.after] if since >= kept.after else None
