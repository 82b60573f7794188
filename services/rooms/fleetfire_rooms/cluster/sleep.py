"""Puts relaxed rooms to sleep, and wakes them. It goes by a room's state alone, so it can be repeated."""

import asyncio

from msgspec import json
from msgspec.structs import replace

from fleetfire.clock import Clock, Millis
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.ai_jobs import AI_SEATS, SeatJob
from fleetfire.server.broker import Broker, Unavailable
from fleetfire.server.refusal import Refusal
from fleetfire_rooms.limits.quota import RoomQuota
from fleetfire_rooms.room.sleep import is_asleep, may_have_lost_its_ai, needs_its_ai
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.storage.cache import Stored
from fleetfire_rooms.storage.records import TooNew
from fleetfire_rooms.storage.room_log import RoomLog

TICK_SECONDS = 0.1
# A summons is lost on an AI that is just leaving, since that one's job is still in the queue.
SUMMON_AGAIN_MS = 1000
AT_ONCE = 64


class SleepWatcher:
    def __init__(self, broker: Broker, log: RoomLog, quota: RoomQuota, clock: Clock) -> None:
        self._ai_seats = broker.queue(AI_SEATS)
        self._log = log
        self._awake = quota.awake
        self._clock = clock
        self._listed: set[RoomCode] = set()
        self._summoned_at: dict[RoomCode, Millis] = {}

    async def tick(self) -> None:
        cache, now = self._log.cache, self._clock()
        touched, cache.touched_relaxed = cache.touched_relaxed, {}
        for code in [code for code, at in self._summoned_at.items() if abs(now - at) >= SUMMON_AGAIN_MS]:
            del self._summoned_at[code]
            if code in cache:
                touched.setdefault(code, cache[code])
        self._listed &= cache.keys()
        rooms = list(touched.values())
        for start in range(0, len(rooms), AT_ONCE):
            await asyncio.gather(*map(self._attend, rooms[start : start + AT_ONCE]))

    async def _attend(self, stored: Stored) -> None:
        room, code = stored.room, stored.room.setup.code
        try:
            wants_ai = needs_its_ai(room) or may_have_lost_its_ai(room, self._clock())
            if wants_ai and (room.closed or code not in self._summoned_at):
                await self._summon(room)
            if room.closed:
                return
            if is_asleep(room):
                await self._put_to_sleep(stored)
            elif code not in self._listed:
                await self._awake.append(code, b"")
                self._listed.add(code)
        except Unavailable:
            self._log.cache.touched_relaxed.setdefault(code, stored)
        except (Refusal, TooNew):
            return

    async def _summon(self, room: Room) -> None:
        code, now = room.setup.code, self._clock()
        job = json.decode(room.setup.ai_job or "", type=SeatJob)
        await self._ai_seats.put(code, json.encode(replace(job, room_code=code, summoned_at=now)))
        self._summoned_at[code] = now

    async def _put_to_sleep(self, stored: Stored) -> None:
        code, cache = stored.room.setup.code, self._log.cache
        self._listed.discard(code)
        if entry := await self._awake.last(code):
            await self._awake.remove(entry.seq)
            # Another replica may have woken it meanwhile. If so, this reading has it listed again.
            await self._log.find(code)
        if cache.get(code) is stored:
            cache.forget(code)
