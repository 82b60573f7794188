"""Fires the deadlines of the rooms in this replica's cache."""

from contextlib import suppress

from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import Unavailable
from fleetfire.server.refusal import Refusal
from fleetfire.server.tasks import Tasks
from fleetfire_rooms.cluster.outages import OutageTracker
from fleetfire_rooms.room.context import Context
from fleetfire_rooms.room.deadlines import expire, is_silent, next_deadline
from fleetfire_rooms.storage.cache import Stored
from fleetfire_rooms.storage.commit import Committer
from fleetfire_rooms.storage.records import TooNew
from fleetfire_rooms.storage.room_log import RoomLog

# One pass over the cache costs less than re-arming a timer with every move.
TICK_SECONDS = 0.25
# When a gateway dies, all of its rooms are due in one tick. Moves and resumes must not queue behind them.
FIRING_AT_ONCE = 256
RETRY_BROKEN_MS = 60_000


class DeadlineWatcher:
    def __init__(self, log: RoomLog, committer: Committer, outages: OutageTracker, tasks: Tasks) -> None:
        self._log = log
        self._committer = committer
        self._outages = outages
        self._tasks = tasks
        self._firing: set[RoomCode] = set()

    async def tick(self) -> None:
        # While a write has failed, the move that would have been in time may be that write.
        if not self._outages.is_steady or self._log.needs_trial_write:
            return
        context = self._outages.context()
        alive = {gateway for gateway in context.gateways if not is_silent(gateway, context)}
        for code, stored in self._log.cache.items():
            if len(self._firing) >= FIRING_AT_ONCE:
                return
            try:
                is_due = code not in self._firing and _is_due(stored, context, alive)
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
                await self._committer.change(code, expire)
        except TooNew:
            self._log.cache.forget(code)
        finally:
            self._firing.discard(code)


def _is_due(stored: Stored, context: Context, alive: set[str]) -> bool:
    if stored.due is None:
        stored.due = next_deadline(stored.room, context.policy).due
        stored.gateways = frozenset(stored.room.gateways)
    if stored.due > context.now and stored.gateways <= alive:
        return False
    return expire(stored.room, context).room is not stored.room
