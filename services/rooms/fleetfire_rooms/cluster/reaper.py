"""Finishes whatever a dead replica left undone, and has the archive tidied."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Set
from contextlib import suppress

from fleetfire.clock import Clock, Millis
from fleetfire.protocol.room_code import RoomCode, is_room_code
from fleetfire_rooms import metrics
from fleetfire_rooms.cluster.peers import Peers
from fleetfire_rooms.limits.quota import RoomQuota
from fleetfire_rooms.storage.archive import Archive
from fleetfire_rooms.storage.records import Damaged, TooNew
from fleetfire_rooms.storage.room_log import RoomLog

# Few enough that the reads of a sweep never hold up a move.
READS_AT_ONCE = 16
# Listing every stored room finds what no index has, but costs in step with the sleeping ones. Past this many
# relaxed rooms it is done only when a replica has come or gone, and otherwise now and then.
FEW_RELAXED_ROOMS = 1000
LISTING_MS = 600_000


class Reaper:
    def __init__(
        self,
        log: RoomLog,
        archive: Archive,
        quota: RoomQuota,
        peers: Peers,
        clock: Clock,
        interval: Millis,
        sweep_tournaments: Callable[[Millis], Awaitable[None]],
    ) -> None:
        self._log = log
        self._archive = archive
        self._quota = quota
        self._peers = peers
        self._clock = clock
        self._interval = interval
        self._sweep_tournaments = sweep_tournaments
        self._due = self._tidy_due = self._listing_due = 0
        self._swept_for = 0

    async def sweep_if_due(self) -> None:
        """It is due at once when a replica has come or gone, since nobody may be watching its rooms."""
        changes = self._peers.changes
        if self._clock() >= self._due or changes != self._swept_for:
            relaxed = await self._quota.relaxed.cap.size()
            metrics.RELAXED_ROOMS.set(relaxed)
            if (
                relaxed < FEW_RELAXED_ROOMS
                or changes != self._swept_for
                or self._clock() >= self._listing_due
            ):
                await self._sweep_everything()
                self._listing_due = self._clock() + LISTING_MS
            else:
                await self._visit_all(
                    await self._quota.live.holders() | set(await self._quota.awake.keys()), {}
                )
            await self._sweep_tournaments(self._clock())
            self._due, self._swept_for = self._clock() + self._interval, changes

    async def tidy_if_due(self) -> None:
        """Apart from the sweep, since it can take long. Not before this replica has heard its peers."""
        if self._clock() >= self._tidy_due and self._peers.are_known:
            await self._archive.tidy(self._clock(), self._peers.owns)
            self._tidy_due = self._clock() + self._interval

    async def _sweep_everything(self) -> None:
        started, quota, damage = self._clock(), self._quota, self._log.damage
        # In this order, so that a room which opens meanwhile is not taken for one without a place.
        revisions = await self._log.revisions()
        live, relaxed = await quota.live.holders(), await quota.relaxed.holders()
        awake = set(await quota.awake.keys())
        stored = revisions.keys() - await self._archive.unpacked_codes()
        await self._visit_all((stored - relaxed) | awake, revisions)

        unplaced = {code: await self._is_relaxed(code) for code in stored - live - relaxed}
        damage.keep_only(stored)
        metrics.DAMAGED_ROOMS.set(sum(map(self._peers.owns, damage.rooms)))
        for is_relaxed, holders in ((False, live), (True, relaxed)):
            places = quota.places(relaxed=is_relaxed)
            without = {code for code, pace in unplaced.items() if pace is is_relaxed}
            places.rooms_without_entry = len(without)
            # A damaged room gives its place back.
            await places.reconcile(holders, ((stored & holders) | without) - damage.rooms.keys(), started)

    async def _visit_all(self, active: Set[str], revisions: Mapping[RoomCode, int]) -> None:
        """Bring those that are ours into the cache, where their deadlines are watched."""
        ours = {RoomCode(code) for code in active if is_room_code(code) and self._peers.owns(code)}
        codes = sorted(ours | self._log.cache.keys())
        for start in range(0, len(codes), READS_AT_ONCE):
            visits = [self._visit(code, revisions.get(code)) for code in codes[start : start + READS_AT_ONCE]]
            await asyncio.gather(*visits)

    async def _visit(self, code: RoomCode, revision: int | None) -> None:
        cached = self._log.cache.trusted(code)
        if cached and cached.revision == revision:
            return
        if not self._peers.owns(code):
            self._log.cache.forget(code)
            return
        with suppress(TooNew, Damaged):
            stored = await self._log.find(code)
            if stored is None:
                await self._quota.awake.purge(code)
            elif stored.room.closed:
                await self._archive.free_place(stored.room)
                await self._archive.add(stored)

    async def _is_relaxed(self, code: RoomCode) -> bool | None:
        """None unless the room is open. One that a later release wrote counts as live."""
        try:
            stored = await self._log.find(code)
        except (TooNew, Damaged) as error:
            return False if isinstance(error, TooNew) else None
        return stored.room.setup.relaxed if stored and not stored.room.closed else None
