"""Fires the deadlines of the rooms in this replica's cache."""

from contextlib import suppress

from fleetfire.clock import Millis, millis
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import Unavailable
from fleetfire.server.refusal import Refusal
from fleetfire.server.tasks import Tasks
from fleetfire_rooms.cluster.outages import OutageTracker
from fleetfire_rooms.publishing import Publisher
from fleetfire_rooms.room.change import Outcome, unchanged
from fleetfire_rooms.room.context import Context
from fleetfire_rooms.room.deadlines import expire, is_silent, next_deadline
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.storage.cache import Stored
from fleetfire_rooms.storage.commit import Committer
from fleetfire_rooms.storage.records import TooNew
from fleetfire_rooms.storage.room_log import RoomLog

# One pass over the cache costs less than re-arming a timer with every move.
TICK_SECONDS = 0.25
# When a gateway dies, all of its rooms are due in one tick. Moves and resumes must not queue behind them.
FIRING_AT_ONCE = 256
RETRY_BROKEN_MS = 60_000
# The push that began a clock may have been lost. So before it runs out, the room's gateways are reminded of
# where the room stands, and have this long to say that they were behind.
REMINDER_MS = 1000
_LEAD_MS = REMINDER_MS + millis(TICK_SECONDS)


class DeadlineWatcher:
    def __init__(
        self, log: RoomLog, committer: Committer, publisher: Publisher, outages: OutageTracker, tasks: Tasks
    ) -> None:
        self._log = log
        self._committer = committer
        self._publisher = publisher
        self._outages = outages
        self._tasks = tasks
        self._firing: set[RoomCode] = set()
        # The deadline of each room's last reminder, and when that was sent.
        self._reminded: dict[RoomCode, tuple[Millis, Millis]] = {}

    async def tick(self) -> None:
        # While a write has failed, the move that would have been in time may be that write.
        if not self._outages.is_steady or self._log.needs_trial_write:
            return
        context = self._outages.context()
        alive = {gateway for gateway in context.gateways if not is_silent(gateway, context)}
        self._reminded = {code: last for code, last in self._reminded.items() if code in self._log.cache}
        for code, stored in self._log.cache.items():
            if len(self._firing) >= FIRING_AT_ONCE:
                return
            try:
                is_due = code not in self._firing and self._is_due(stored, context, alive)
            except Exception as error:
                # A state that makes no sense must not stop the other rooms' clocks.
                self._log.damage.note_room(code, repr(error))
                stored.due, stored.gateways = context.now + RETRY_BROKEN_MS, frozenset()
                continue
            if is_due:
                self._firing.add(code)
                self._tasks.spawn(self._fire(code))

    async def _fire(self, code: RoomCode) -> None:
        try:
            # The room is gone, or the next tick will try again.
            with suppress(Refusal, Unavailable):
                await self._committer.change(code, self._expire)
        except TooNew:
            self._log.cache.forget(code)
        finally:
            self._firing.discard(code)

    def _is_due(self, stored: Stored, context: Context, alive: set[str]) -> bool:
        if stored.due is None:
            stored.due = next_deadline(stored.room, context.policy).due
            stored.gateways = frozenset(stored.room.gateways)
        if stored.due > context.now + _LEAD_MS and stored.gateways <= alive:
            return False
        return self._expire(stored.room, context).room is not stored.room

    def _expire(self, room: Room, context: Context) -> Outcome:
        code, now, deadline = room.setup.code, context.now, room.wait and room.wait.deadline
        if deadline and deadline <= now + _LEAD_MS and room.gateways:
            if code not in self._reminded or self._reminded[code][0] != deadline:
                self._reminded[code] = deadline, now
                self._publisher.remind(room)
            if deadline <= now and abs(now - self._reminded[code][1]) < REMINDER_MS:
                return unchanged(room)
        return expire(room, context)
