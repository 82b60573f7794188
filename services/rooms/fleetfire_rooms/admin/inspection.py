"""Finds the live rooms. Replicas report those that they hold, and any other is read from the store.

So looking is cheap at any size, and still works when no replica does.
"""

import asyncio
import math

from msgspec import Struct

from fleetfire.clock import now
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.admin.reports import LeftOut, RoomReport
from fleetfire.server.admin.survey import Survey
from fleetfire.server.broker import Broker, StreamSpec
from fleetfire_rooms.limits.quota import AWAKE, RELAXED
from fleetfire_rooms.reporting import report
from fleetfire_rooms.storage.archive import UNPACKED
from fleetfire_rooms.storage.records import Damaged, TooNew
from fleetfire_rooms.storage.room_log import RoomLog

# Each is a dozen scattered reads at once, and many of those hold up NATS's writes.
READS_AT_ONCE = 2
MANY_ROOMS = 64
# Listing the store costs in step with the sleeping rooms, and finds only those that no replica holds.
LISTING_SECONDS = 5
SECOND_CHANCE_SECONDS = 1


class Look(Struct):
    rooms: dict[str, RoomReport]
    left_out: LeftOut


class Inspector:
    def __init__(self, broker: Broker, survey: Survey) -> None:
        self._survey = survey
        self._log = RoomLog(broker)
        self._relaxed = broker.stream(StreamSpec(RELAXED, keeps_limits=True))
        self._awake = broker.stream(AWAKE)
        self._closed = broker.stream(UNPACKED)
        self._listed: set[RoomCode] = set()
        self._listed_at = -math.inf
        self._asleep = 0

    async def look(self) -> Look:
        clock = asyncio.get_running_loop().time
        if clock() - self._listed_at >= LISTING_SECONDS:
            await self.list_store()
            self._listed_at = clock()
        rooms = await self._reported()
        if len(self._listed - rooms.keys()) > MANY_ROOMS:
            # Their replica may only be slow, and so many reads would slow it more.
            await asyncio.sleep(SECOND_CHANCE_SECONDS)
            rooms = await self._reported()
        look = Look(rooms, LeftOut(self._asleep, 0, len(self._log.damage.foreign_keys)))
        others = sorted(self._listed - rooms.keys())
        for start in range(0, len(others), READS_AT_ONCE):
            await asyncio.gather(*(self._read(code, look) for code in others[start : start + READS_AT_ONCE]))
        self._log.cache.keep_only(set(others))
        return look

    async def list_store(self) -> None:
        stored = (await self._log.revisions()).keys() - (await self._closed.keys()).keys()
        asleep = stored & ((await self._relaxed.keys()).keys() - (await self._awake.keys()).keys())
        self._listed, self._asleep = stored - asleep, len(asleep)

    async def _reported(self) -> dict[str, RoomReport]:
        return {room.room_code: room for room in (await self._survey.ask(wants_rooms=True)).rooms}

    async def _read(self, code: RoomCode, look: Look) -> None:
        try:
            stored = await self._log.find(code)
        except TooNew:
            look.left_out.too_new += 1
        except Damaged:
            look.rooms[code] = RoomReport(code, "", "damaged", 0, 0, None, None, None)
        else:
            if stored and not stored.room.closed:
                look.rooms[code] = report(stored.room, now())
            else:
                self._listed.discard(code)
