"""Closed rooms: listed in order of closing, kept for their replays, and then purged."""

from contextlib import suppress

from fleetfire.clock import Millis
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import Broker, Conflict, StreamSpec
from fleetfire_rooms.limits import RoomQuota
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.storage.room_log import RoomLog

CLOSED_ROOMS = StreamSpec("closed")


class Archive:
    def __init__(self, broker: Broker, log: RoomLog, quota: RoomQuota, retention: Millis) -> None:
        self._closed = broker.stream(CLOSED_ROOMS)
        self._log = log
        self._quota = quota
        self._retention = retention

    async def codes(self) -> set[str]:
        return set(await self._closed.keys())

    def has_lapsed(self, room: Room, now: Millis) -> bool:
        return room.closed_at is not None and now >= room.closed_at + self._retention

    async def add(self, room: Room) -> None:
        """Free a closed room's place and list it.

        Safe to repeat. Until it has run to its end, the reaper finds the room and runs it again.
        """
        setup = room.setup
        await self._quota.give_back(setup.cap_entry, setup.share_entry)
        if self._retention == 0:
            await self._log.purge(setup.code)
        else:
            with suppress(Conflict):
                await self._closed.append(setup.code, str(room.closed_at).encode(), after=0)

    async def purge_lapsed(self, now: Millis) -> None:
        while (oldest := await self._closed.first()) and int(oldest.data) + self._retention <= now:
            await self._log.purge(RoomCode(oldest.key))
            await self._closed.remove(oldest.seq)
