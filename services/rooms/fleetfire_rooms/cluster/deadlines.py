"""Fires the deadlines of the rooms in this replica's cache."""

from contextlib import suppress

from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import Unavailable
from fleetfire.server.refusal import Refusal
from fleetfire.server.tasks import Tasks
from fleetfire_rooms.cluster.outages import OutageTracker
from fleetfire_rooms.room.deadlines import expire, is_silent, next_deadline
from fleetfire_rooms.storage.commit import Committer
from fleetfire_rooms.storage.records import TooNew
from fleetfire_rooms.storage.room_log import RoomLog

# One pass over the cache costs less than re-arming a timer with every move.
TICK_SECONDS = 0.25
# When a gateway dies, all of its rooms are due in one tick. Moves and resumes must not queue behind them.
FIRING_AT_ONCE = 256


class DeadlineWatcher:
    def __init__(self, log: RoomLog, committer: Committer, outages: OutageTracker, tasks: Tasks) -> None:
        self._log = log
        self._committer = committer
        self._outages = outages
        self._tasks = tasks
        self._firing: set[RoomCode] = set()

    async def tick(self) -> None:
        if not self._outages.is_steady:
            return
        context = self._outages.context()
        alive = {gateway for gateway in context.gateways if not is_silent(gateway, context)}
        for code, stored in self._log.cache.items():
            if len(self._firing) >= FIRING_AT_ONCE:
                return
            if stored.due is None:
                stored.due = next_deadline(stored.room, context.policy).due
                stored.gateways = frozenset(stored.room.gateways)
            if (stored.due > context.now and stored.gateways <= alive) or code in self._firing:
                continue
            if expire(stored.room, context).room is not stored.room:
                self._firing.add(code)
                self._tasks.spawn(self._fire(code))

    async def _fire(self, code: RoomCode) -> None:
        try:
            # The room is gone, or the next tick will try again.
            with suppress(Refusal, Unavailable):
                await self._committer.change(code, expire)
        except TooNew:
            self._log.cache.forget(code)
        finally:
            self._firing.discard(code)
