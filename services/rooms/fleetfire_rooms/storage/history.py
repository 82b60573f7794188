"""A room's past events, read back along the trail of its records."""

import asyncio
from collections import OrderedDict

from fleetfire.server.broker import Stream
from fleetfire_rooms.room.seating import no_such_room
from fleetfire_rooms.storage.cache import Stored
from fleetfire_rooms.storage.records import decode_record, events_of

# Long readings are kept, so that asking for a long game again and again costs little. About 20 MB.
MAX_KEPT_EVENTS = 100_000
WORTH_KEEPING = 300


class History:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        # By the room's `opened_by`, since a code may be used again. Each list starts at event 1.
        self._kept: OrderedDict[str, list[str]] = OrderedDict()
        self._kept_events = 0

    async def after(self, stored: Stored, since: int) -> list[str]:
        """The events from `since + 1` up to this record's head."""
        head, key = stored.room.head, stored.room.setup.opened_by
        if head - since < WORTH_KEEPING:
            return await self._read(stored, since)
        known = self._kept.get(key, [])
        events = known + await self._read(stored, len(known))
        self.forget(key)
        self._kept[key] = events
        self._kept_events += len(events)
        while self._kept_events > MAX_KEPT_EVENTS:
            self.forget(next(iter(self._kept)))
        return events[since:head]

    def forget(self, key: str) -> None:
        self._kept_events -= len(self._kept.pop(key, []))

    def forget_all(self) -> None:
        self._kept.clear()
        self._kept_events = 0

    async def _read(self, stored: Stored, since: int) -> list[str]:
        wanted = stored.room.head - since
        if wanted <= 0:
            return []
        record = stored.record
        newest_first = events_of(record)[::-1]
        while len(newest_first) < wanted and record.trail:
            trail = record.trail[: wanted - len(newest_first)]
            for entry in await asyncio.gather(*map(self._stream.get, trail)):
                if entry is None:
                    # The reaper has purged the room meanwhile.
                    raise no_such_room()
                record = decode_record(entry.data)
                newest_first += events_of(record)[::-1]
        return newest_first[:wanted][::-1]
