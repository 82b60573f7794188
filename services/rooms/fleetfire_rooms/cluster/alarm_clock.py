"""Fires the deadlines of relaxed rooms, which are in no cache while they sleep. One replica does it."""

import asyncio
from dataclasses import dataclass, field
from itertools import compress

from fleetfire.clock import MINUTE_MS, Clock, Millis
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import Unavailable
from fleetfire.server.refusal import Refusal
from fleetfire_rooms.cluster.outages import OutageTracker
from fleetfire_rooms.cluster.peers import Peers
from fleetfire_rooms.limits.quota import RoomQuota
from fleetfire_rooms.room.deadlines import expire, next_deadline
from fleetfire_rooms.storage.alarms import Alarm, Alarms
from fleetfire_rooms.storage.commit import Committer
from fleetfire_rooms.storage.damage import DamageList
from fleetfire_rooms.storage.records import Damaged, TooNew

TICK_SECONDS = 1
# Few enough that the reads never hold up a move.
RINGING_AT_ONCE = 16


@dataclass
class _Minute:
    unread_from: int = 1
    waiting: list[Alarm] = field(default_factory=list)


class AlarmClock:
    """An alarm that rings twice, as when this work changes hands, does no harm."""

    def __init__(
        self,
        alarms: Alarms,
        committer: Committer,
        damage: DamageList,
        quota: RoomQuota,
        outages: OutageTracker,
        peers: Peers,
        clock: Clock,
    ) -> None:
        self._alarms = alarms
        self._committer = committer
        self._damage = damage
        self._awake = quota.awake
        self._outages = outages
        self._peers = peers
        self._clock = clock
        self._minutes: dict[int, _Minute] = {}
        self._listed_at: tuple[int, int] | None = None

    async def tick(self) -> None:
        if not (self._outages.is_steady and self._peers.owns("alarms")):
            self._minutes, self._listed_at = {}, None
            return
        this_minute = self._clock() // MINUTE_MS
        # Listing finds what came due during an outage, and what was filed after its minute had been cleared.
        if self._listed_at != (listing := (self._outages.epoch, this_minute // 60)):
            self._minutes = {
                m: _Minute() for m in await self._alarms.minutes() if m < this_minute
            } | self._minutes
            self._listed_at = listing
        for minute in range(max(self._minutes, default=this_minute - 1) + 1, this_minute + 1):
            self._minutes[minute] = _Minute()
        for minute in sorted(self._minutes):
            await self._ring_all_due(minute)
            if minute < this_minute - 1:
                await self._alarms.clear(minute)
                del self._minutes[minute]

    async def _ring_all_due(self, minute: int) -> None:
        known = self._minutes[minute]
        new, known.unread_from = await self._alarms.read(minute, known.unread_from)
        known.waiting = sorted(known.waiting + new)
        while due := [alarm for alarm in known.waiting[:RINGING_AT_ONCE] if alarm.due <= self._clock()]:
            failures = await asyncio.gather(*map(self._ring, due), return_exceptions=True)
            # Only those ring again, since each ringing sets a new alarm.
            known.waiting[: len(due)] = compress(due, failures)
            if failure := next(filter(None, failures), None):
                raise failure

    async def _ring(self, alarm: Alarm) -> None:
        try:
            due = await self._expire(alarm.code)
        except Unavailable:
            raise
        except Damaged:
            # The reaper and `admin list` pass over rooms that sleep.
            await self._awake.append(alarm.code, b"")
            return
        except Refusal:
            return
        except Exception as error:
            # A state that makes no sense must not stop the other rooms' clocks.
            if not isinstance(error, TooNew):
                self._damage.note_room(alarm.code, repr(error))
            due = self._clock() + MINUTE_MS
        if due is not None:
            await self._alarms.set(alarm.code, due)

    async def _expire(self, code: RoomCode) -> Millis | None:
        """Fire what is due in the room, and say when to look at it again."""
        room = (await self._committer.change(code, expire)).room
        if room.closed or not room.setup.relaxed:
            return None
        now, deadline = self._clock(), next_deadline(room, self._outages.policy).due
        # Whatever the room does meanwhile, its next deadline is a whole wait away or more.
        return max(min(deadline, now + room.setup.read_ms), now + TICK_SECONDS * 1000)
