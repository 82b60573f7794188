"""An operator's view of rooms. It reads the log itself, so it works when no rooms replica does."""

import asyncio
import json
from typing import Any

from msgspec import Struct

from fleetfire.clock import Millis, now
from fleetfire.protocol.events import for_spectator
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import Broker, StreamSpec
from fleetfire_rooms.limits.quota import AWAKE, RELAXED
from fleetfire_rooms.room.state import Player, Room
from fleetfire_rooms.storage.archive import UNPACKED
from fleetfire_rooms.storage.records import Damaged, TooNew
from fleetfire_rooms.storage.room_log import RoomLog

READS_AT_ONCE = 64


class SeatReport(Struct, rename="camel"):
    name: str | None
    bot: bool
    protocol: int
    connected: bool


class WaitReport(Struct, rename="camel"):
    action: str
    seats: list[str]
    for_seconds: int
    deadline_in_seconds: int | None


class RoomReport(Struct, rename="camel"):
    room_code: str
    game: str
    phase: str
    round: int
    age_seconds: int
    host: SeatReport | None
    guest: SeatReport | None
    # None while the room waits for a guest, or for a rematch.
    awaited: WaitReport | None


class Inspector:
    def __init__(self, broker: Broker) -> None:
        self._log = RoomLog(broker)
        self._relaxed = broker.stream(StreamSpec(RELAXED, keeps_limits=True))
        self._awake = broker.stream(AWAKE)
        self._closed = broker.stream(UNPACKED)
        # Left out of the last listing: a later release's rooms, keys that are no room's, and sleeping rooms.
        self.too_new = self.foreign_keys = self.asleep = 0

    async def live_rooms(self) -> list[RoomReport]:
        """Damaged rooms first, and then the longest wait."""
        stored = (await self._log.revisions()).keys() - (await self._closed.keys()).keys()
        asleep = stored & ((await self._relaxed.keys()).keys() - (await self._awake.keys()).keys())
        codes, self.asleep = sorted(stored - asleep), len(asleep)
        self.too_new, self.foreign_keys = 0, len(self._log.damage.foreign_keys)
        found: list[RoomReport | None] = []
        for start in range(0, len(codes), READS_AT_ONCE):
            found += await asyncio.gather(*map(self._read, codes[start : start + READS_AT_ONCE]))
        return sorted((report for report in found if report), key=_urgency, reverse=True)

    async def room(self, code: RoomCode, events: int) -> tuple[RoomReport, list[dict[str, Any]]]:
        """A room and its last events, less chat and fleets. Raises `Refusal`, `Damaged` or `TooNew`."""
        stored = await self._log.load(code)
        last = await self._log.history.after(stored, max(stored.room.head - events, 0))
        return _report(stored.room, now()), [_discreet(event) for event in last]

    async def _read(self, code: RoomCode) -> RoomReport | None:
        try:
            stored = await self._log.find(code)
        except TooNew:
            self.too_new += 1
            return None
        except Damaged:
            return RoomReport(code, "", "damaged", 0, 0, None, None, None)
        return _report(stored.room, now()) if stored and not stored.room.closed else None


def _urgency(report: RoomReport) -> tuple[bool, int, int]:
    return report.phase == "damaged", report.awaited.for_seconds if report.awaited else -1, report.age_seconds


def _report(room: Room, at: Millis) -> RoomReport:
    wait, awaited = room.wait, None
    if wait and room.full:
        left = None if wait.deadline is None else (wait.deadline - at) // 1000
        awaited = WaitReport(wait.action, list(wait.seats), max(at - wait.since, 0) // 1000, left)
    return RoomReport(
        room_code=room.setup.code,
        game=room.setup.game,
        phase="closed" if room.closed else room.phase,
        round=room.round,
        age_seconds=max(at - room.setup.opened_at, 0) // 1000,
        host=_seat(room.host, room),
        guest=_seat(room.guest, room),
        awaited=awaited,
    )


def _seat(player: Player | None, room: Room) -> SeatReport | None:
    if player is None:
        return None
    return SeatReport(
        player.name, player.bot, 1 if player.speaks_v1 else 2, player.present and not room.closed
    )


def _discreet(event: str) -> dict[str, Any]:
    fields = json.loads(for_spectator(event))
    return {name: value for name, value in fields.items() if name not in ("v", "v1", "fleet", "salt")}
