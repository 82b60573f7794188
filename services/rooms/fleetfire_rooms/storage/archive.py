"""Closed rooms: packed into one entry each, kept for their replays, and dropped oldest first."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import structlog

from fleetfire.clock import Millis
from fleetfire.protocol.room_code import RoomCode, is_room_code
from fleetfire.server.broker import Broker, Conflict, Entry, NoSpace, Stream, StreamSpec
from fleetfire.server.broker.reading import each_entry
from fleetfire_rooms import metrics
from fleetfire_rooms.limits.quota import RoomQuota
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.storage.cache import Stored
from fleetfire_rooms.storage.packed import closed_at
from fleetfire_rooms.storage.records import Damaged, TooNew
from fleetfire_rooms.storage.room_log import RoomLog

log = structlog.get_logger(__name__)

# Closed rooms that still have their records, with when they closed. Release 0.1 knows no other kind.
UNPACKED = StreamSpec("closed")

# Entries that cannot be judged now, and that a search for lapsed ones steps over before it gives up.
MOST_SKIPPED = 100


class Archive:
    def __init__(
        self,
        broker: Broker,
        log: RoomLog,
        quota: RoomQuota,
        retention: Millis,
        may_pack: Callable[[], bool],
        longest_kept: Millis,
    ) -> None:
        """`may_pack` is false while a replica runs that would not find a packed room.

        A room with kept seats stays until its opener drops it, or else for `longest_kept`.
        """
        self._unpacked = broker.stream(UNPACKED)
        self._packed = log.packed.stream
        self._log = log
        self._quota = quota
        self._retention = retention
        self._longest_kept = longest_kept
        self._may_pack = may_pack
        self._packing = asyncio.Lock()
        self._queued: set[RoomCode] = set()

    async def unpacked_codes(self) -> set[str]:
        return set(await self._unpacked.keys())

    def has_lapsed(self, room: Room, now: Millis) -> bool:
        retention = self._longest_kept if room.setup.kept else self._retention
        return room.closed_at is not None and now >= room.closed_at + retention

    async def free_place(self, room: Room) -> None:
        await self._quota.give_back(room.setup)

    async def add(self, stored: Stored) -> None:
        """Safe to repeat. Until it has run to its end, the reaper finds the room and runs it again."""
        if stored.room.setup.kept:
            # These are few, and their tournament may be waiting.
            await self._pack(stored)
        elif self._may_pack() or self._retention == 0:
            await self._pack_in_turn(stored)
        else:
            with suppress(Conflict):
                await self._unpacked.append(
                    stored.room.setup.code, b"%d" % (stored.room.closed_at or 0), after=0
                )

    async def replace_records(self, room: Room, events: list[str]) -> None:
        """For a store with no space for both: the records go first, and the replay may be lost."""
        await self._log.purge(room.setup.code)
        if self._retention or room.setup.kept:
            try:
                await self._log.packed.put(room, events)
            except NoSpace:
                metrics.REPLAYS_DROPPED.inc()

    async def discard(self, code: RoomCode) -> None:
        """Remove all that is stored under a code, unread."""
        await self._log.purge(code)
        await self._packed.purge(code)
        await self._log.packed.kept.purge(code)
        await self._quota.give_back_unknown(code)
        self._log.damage.rooms.pop(code, None)

    async def tidy(self, now: Millis, is_ours: Callable[[str], bool]) -> None:
        """Drop the rooms whose time is up, and pack those that an earlier release has left."""
        await self._drop_lapsed(self._packed, self._retention, now)
        await self._drop_lapsed(self._log.packed.kept, self._longest_kept, now)
        async for entry in each_entry(self._unpacked):
            if not self._may_pack():
                return
            if is_ours(entry.key):
                await self._settle(entry, now)

    async def free_some_space(self, now: Millis) -> int:
        """Give up the least that there is to give. Returns about how many bytes, or 0 if there is nothing."""
        if (entry := await self._unpacked.first()) and (freed := await self._settle(entry, now)):
            return freed
        if (entry := await self._packed.first()) is None:
            return 0
        await self._packed.remove(entry.seq)
        metrics.REPLAYS_DROPPED.inc()
        return len(entry.data) + 1

    async def _pack_in_turn(self, stored: Stored) -> None:
        """NATS stores no move during a purge. When many rooms close at once, moves must get in between."""
        if (code := stored.room.setup.code) in self._queued:
            return
        self._queued.add(code)
        try:
            async with self._packing:
                await self._pack(stored)
        finally:
            self._queued.remove(code)

    async def _pack(self, stored: Stored) -> None:
        room = stored.room
        if self._retention or room.setup.kept:
            try:
                events = await self._log.history.after(stored, 0)
                await self._log.packed.put(room, events)
            except Damaged as damage:
                log.warning("dropped a damaged replay", room=room.setup.code, why=damage.why)
            except NoSpace:
                # A kept room's result must not be risked. The reaper tries again.
                if not room.setup.kept:
                    await self.replace_records(room, events)
                return
        await self._log.purge(room.setup.code)

    async def _settle(self, entry: Entry, now: Millis) -> int:
        """Only the room's own record says whether it is closed, since the entry may be junk."""
        stored = None
        try:
            if is_room_code(entry.key):
                stored = await self._log.find(RoomCode(entry.key))
        except TooNew:
            return 0
        except Damaged:
            pass
        if stored and self.has_lapsed(stored.room, now):
            await self._log.purge(stored.room.setup.code)
        elif stored and stored.room.closed:
            await self._pack(stored)
        await self._unpacked.remove(entry.seq)
        return 1 + (stored.size if stored and stored.room.closed else 0)

    async def _drop_lapsed(self, stream: Stream, retention: Millis, now: Millis) -> None:
        skipped = 0
        async for entry in each_entry(stream):
            if skipped == MOST_SKIPPED:
                return
            try:
                closed = closed_at(entry)
            except TooNew:
                closed = None
            except Damaged as damage:
                log.warning("dropped a damaged replay", room=entry.key[:64], why=damage.why)
                closed = now - retention
            if closed is None or closed > now:
                skipped += 1
            elif closed + retention <= now:
                await stream.remove(entry.seq)
            else:
                return
