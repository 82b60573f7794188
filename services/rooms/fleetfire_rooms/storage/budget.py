"""Keeps the store from filling up. Old replays give way first, then new rooms; games under way never do."""

import asyncio

import structlog

from fleetfire.clock import Clock
from fleetfire.server.broker import NoSpace, Usage
from fleetfire.server.refusal import Refusal
from fleetfire.settings import Settings
from fleetfire_rooms import metrics
from fleetfire_rooms.limits.quota import RoomQuota
from fleetfire_rooms.room.change import Outcome
from fleetfire_rooms.storage.archive import Archive
from fleetfire_rooms.storage.cache import Stored
from fleetfire_rooms.storage.room_log import RoomLog

log = structlog.get_logger(__name__)

# What a live room may yet need: a round in which both seats fire at every other cell takes about this much
# for each cell of the board, and the average room has had half of its round already.
BYTES_PER_CELL = 1200
LEAST_ROOM_BYTES = 32_000
# Most of these are asleep, and so in no cache. Their players connect anew for most moves.
RELAXED_ROOM_BYTES = 100_000
# For the limits' entries, the AI's, and packing a room before its records are purged.
SPARE_BYTES = 256_000
# About the 10,000 events after which a rematch is refused in any case.
MAX_ROOM_BYTES = 6_000_000
# Of a store that is short of space, how much is freed between two looks at it.
_STEP_BYTES = 64_000

# The events that a game can do without.
_EXTRAS = frozenset({"CHATTED", "RELAYED", "REMATCH_OFFERED"})


def allowance(cells: int) -> int:
    return max(cells * BYTES_PER_CELL, LEAST_ROOM_BYTES)


class Budget:
    def __init__(
        self, settings: Settings, log: RoomLog, archive: Archive, quota: RoomQuota, clock: Clock
    ) -> None:
        self._limit = settings.store_max_bytes
        self._max_rooms = settings.max_rooms
        self._log = log
        self._archive = archive
        self._quota = quota
        self._clock = clock
        self._one_at_a_time = asyncio.Lock()
        self._free: float = float("inf")
        self._per_room = LEAST_ROOM_BYTES
        self._reserve = 0
        self._is_short = False

    async def review(self) -> None:
        """Measure the store, and drop closed rooms until the reserve for the live ones is whole."""
        # Rooms are dealt out by their codes, so this replica's are a fair sample.
        allowances = [allowance(stored.room.cells) for stored in self._log.cache.values()]
        self._per_room = sum(allowances) // len(allowances) if allowances else LEAST_ROOM_BYTES
        try:
            reserve = self._reserve = await self._needed(self._per_room)
        except NoSpace:
            # An earlier release filled the store, and this one has yet to make its new streams.
            reserve = SPARE_BYTES
        metrics.STORE_RESERVE.set(reserve)
        was_short = self._is_short
        self._is_short = not await self._make_free(reserve)
        if self._is_short and not was_short:
            log.warning("the store is nearly full", free_bytes=self._free, reserve_bytes=reserve)

    async def admit(self, cells: int) -> None:
        """Refuse a room, which has taken its place already, unless there is space for it to finish."""
        per_room = max(self._per_room, allowance(cells))
        is_ample = self._free > self._reserve + self._max_rooms * per_room
        if not (is_ample or await self._make_free(await self._needed(per_room))):
            detail = "The server's storage is nearly full. Try again when some games have ended."
            raise Refusal("room-cap", detail, limit="store")

    def check(self, stored: Stored, outcome: Outcome) -> None:
        """Refuse chat and rematches in a room that has had its share."""
        most = allowance(stored.room.cells) if self._is_short else MAX_ROOM_BYTES
        if stored.size < most or not any(fact.type in _EXTRAS for fact in outcome.facts):
            return
        if stored.size < MAX_ROOM_BYTES:
            detail = "The server's storage is nearly full, so chat and rematches must wait."
            raise Refusal("not-now", detail, limit="store")
        detail = "This room has stored all that one may. Open a new one to chat or play again."
        raise Refusal("not-now", detail, limit="room_bytes")

    async def _needed(self, per_live_room: int) -> int:
        live, relaxed = await self._quota.live.cap.size(), await self._quota.relaxed.cap.size()
        return SPARE_BYTES + live * per_live_room + relaxed * RELAXED_ROOM_BYTES

    async def _make_free(self, needed: int) -> bool:
        async with self._one_at_a_time:
            while (short := needed - await self._measure()) > 0:
                freed = 0
                while freed < min(short, _STEP_BYTES):
                    if not (more := await self._archive.free_some_space(self._clock())):
                        await self._measure()
                        return self._free >= needed
                    freed += more
            return True

    async def _measure(self) -> float:
        """The free bytes of whichever has fewer, the live rooms or the archive."""
        live = await self._log.usage()
        try:
            closed = await self._log.packed.usage()
        except NoSpace:
            # An earlier release filled the store, before there was an archive.
            closed = Usage(0, 0)
        budgeted = float("inf") if self._limit is None else self._limit - live.used - closed.used
        self._free = min(budgeted, _free_in(live))
        self._log.needs_trial_write |= _free_in(live) <= 0
        metrics.STORE_COPIES.set(live.copies)
        metrics.STORE_LAGGING.set(live.lagging)
        metrics.note_store(live.used, closed.used, max(self._free, 0))
        return min(self._free, _free_in(closed))


def _free_in(usage: Usage) -> float:
    return float("inf") if usage.free is None else usage.free
