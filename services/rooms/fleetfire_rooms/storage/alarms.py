"""When to look at each relaxed room next, so that one that sleeps needs no memory and no sweep.

Each such room has one alarm, at or before its deadline. It is filed under the minute in which it is due.
"""

from typing import NamedTuple

from fleetfire.clock import MINUTE_MS, Millis
from fleetfire.protocol.room_code import RoomCode, is_room_code
from fleetfire.server.broker import Broker, StreamSpec
from fleetfire.server.broker.reading import each_entry
from fleetfire_rooms.limits.entries import code_in, time_in

ALARMS = StreamSpec("alarms")


class Alarm(NamedTuple):
    due: Millis
    code: RoomCode


class Alarms:
    def __init__(self, broker: Broker) -> None:
        self._stream = broker.stream(ALARMS)

    async def set(self, code: RoomCode, due: Millis) -> None:
        await self._stream.append(str(due // MINUTE_MS), f"{code} {due}".encode())

    async def minutes(self) -> list[int]:
        """Those that have alarms."""
        return [
            int(key) for key in await self._stream.keys() if key.isascii() and key.isdigit() and len(key) < 20
        ]

    async def read(self, minute: int, start: int) -> tuple[list[Alarm], int]:
        """A minute's alarms from entry `start` on, and where to go on from."""
        alarms = []
        async for entry in each_entry(self._stream, str(minute), start=start):
            start = entry.seq + 1
            if is_room_code(code := code_in(entry)):
                alarms.append(Alarm(min(time_in(entry), (minute + 1) * MINUTE_MS), RoomCode(code)))
        return alarms, start

    async def clear(self, minute: int) -> None:
        await self._stream.purge(str(minute))
