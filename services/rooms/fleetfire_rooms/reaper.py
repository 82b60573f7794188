"""The safety net: finishes whatever a dead replica left undone, and purges what has had its time."""

import asyncio

from fleetfire.clock import Clock
from fleetfire.protocol.room_code import RoomCode
from fleetfire_rooms.archive import Archive
from fleetfire_rooms.history import History
from fleetfire_rooms.limits import Places
from fleetfire_rooms.records import TooNew
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.store import Store

# Few enough that the reads of a sweep never hold up a move.
READS_AT_ONCE = 16


class Reaper:
    def __init__(
        self, store: Store, archive: Archive, places: Places, history: History, clock: Clock
    ) -> None:
        self._store = store
        self._archive = archive
        self._places = places
        self._history = history
        self._clock = clock

    async def sweep(self) -> None:
        """Bring every live room into the cache, where the timekeeper watches its deadlines."""
        started = self._clock()
        holders = await self._places.holders()
        closed = await self._archive.codes()
        revisions = await self._store.log.keys()
        # Cached rooms are looked at too, in case another replica has closed them.
        codes = [RoomCode(code) for code in (revisions.keys() - closed) | self._store.cache.keys()]
        live: list[Room] = []
        all_readable = True
        for start in range(0, len(codes), READS_AT_ONCE):
            visits = [self._visit(code, revisions.get(code)) for code in codes[start : start + READS_AT_ONCE]]
            for found in await asyncio.gather(*visits, return_exceptions=True):
                if isinstance(found, TooNew):
                    all_readable = False
                elif isinstance(found, BaseException):
                    raise found
                elif found is not None:
                    live.append(found)
        if all_readable:
            await self._places.reconcile(holders, [room.setup for room in live], started)
        await self._archive.purge_lapsed(self._clock())
        self._history.forget_all()

    async def _visit(self, code: RoomCode, revision: int | None) -> Room | None:
        stored = self._store.cache.get(code)
        if stored is None or stored.record.revision != revision:
            stored = await self._store.find(code)
        if stored and stored.room.closed:
            await self._archive.file(stored.room)
            return None
        return stored.room if stored else None
