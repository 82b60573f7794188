"""Finishes whatever a dead replica left undone, and has the archive tidied."""

import asyncio
from contextlib import suppress

from fleetfire.clock import Clock, Millis
from fleetfire.protocol.room_code import RoomCode
from fleetfire_rooms import metrics
from fleetfire_rooms.cluster.peers import Peers
from fleetfire_rooms.limits import RoomQuota
from fleetfire_rooms.storage.archive import Archive
from fleetfire_rooms.storage.records import Damaged, TooNew
from fleetfire_rooms.storage.room_log import RoomLog

# Few enough that the reads of a sweep never hold up a move.
READS_AT_ONCE = 16


class Reaper:
    def __init__(
        self,
        log: RoomLog,
        archive: Archive,
        quota: RoomQuota,
        peers: Peers,
        clock: Clock,
        interval: Millis,
    ) -> None:
        self._log = log
        self._archive = archive
        self._quota = quota
        self._peers = peers
        self._clock = clock
        self._interval = interval
        self._due = self._tidy_due = 0
        self._swept_for = 0

    async def sweep_if_due(self) -> None:
        """It is due at once when a replica has come or gone, since nobody may be watching its rooms."""
        changes = self._peers.changes
        if self._clock() >= self._due or changes != self._swept_for:
            await self._sweep()
            self._due, self._swept_for = self._clock() + self._interval, changes

    async def tidy_if_due(self) -> None:
        """Apart from the sweep, since it can take long. Not before this replica has heard its peers."""
        if self._clock() >= self._tidy_due and self._peers.are_known:
            await self._archive.tidy(self._clock(), self._peers.owns)
            self._tidy_due = self._clock() + self._interval

    async def _sweep(self) -> None:
        """Bring our live rooms into the cache, where their deadlines are watched."""
        started = self._clock()
        # In this order, so that a room which opens meanwhile is not taken for one without a place.
        revisions = await self._log.revisions()
        holders = await self._quota.holders()
        live = revisions.keys() - await self._archive.unpacked_codes()
        codes = sorted({code for code in live if self._peers.owns(code)} | self._log.cache.keys())
        for start in range(0, len(codes), READS_AT_ONCE):
            visits = [self._visit(code, revisions.get(code)) for code in codes[start : start + READS_AT_ONCE]]
            await asyncio.gather(*visits)
        # A damaged room is not open, and so gives its place back.
        unplaced = [code for code in live - holders if await self._is_open(code)]
        self._quota.rooms_without_entry = len(unplaced)
        damage = self._log.damage
        damage.keep_only(live)
        metrics.DAMAGED_ROOMS.set(sum(map(self._peers.owns, damage.rooms)))
        await self._quota.reconcile(holders, live - damage.rooms.keys(), started)

    async def _visit(self, code: RoomCode, revision: int | None) -> None:
        cached = self._log.cache.trusted(code)
        if cached and cached.revision == revision:
            return
        if not self._peers.owns(code):
            self._log.cache.forget(code)
            return
        with suppress(TooNew, Damaged):
            stored = await self._log.find(code)
            if stored and stored.room.closed:
                await self._archive.free_place(stored.room)
                await self._archive.add(stored)

    async def _is_open(self, code: RoomCode) -> bool:
        try:
            stored = await self._log.find(code)
        except (TooNew, Damaged) as error:
            return isinstance(error, TooNew)
        return stored is not None and not stored.room.closed
