"""Fires the deadlines of the rooms in this replica's cache."""

from contextlib import suppress

from fleetfire.broker import Unavailable
from fleetfire.link.messages import Refusal
from fleetfire.protocol.room_code import RoomCode
from fleetfire.tasks import Tasks
from fleetfire_rooms.health import Health
from fleetfire_rooms.keeper import Keeper
from fleetfire_rooms.records import TooNew
from fleetfire_rooms.room.deadlines import expire, is_silent, next_deadline
from fleetfire_rooms.store import Store

# One pass over the cache costs less than re-arming a timer with every move.
TICK_SECONDS = 0.25
# When a gateway dies, all of its rooms are due in one tick. Moves and resumes must not queue behind them.
FIRING_AT_ONCE = 256


class Timekeeper:
    def __init__(self, store: Store, keeper: Keeper, health: Health, tasks: Tasks) -> None:
        self._store = store
        self._keeper = keeper
        self._health = health
        self._tasks = tasks
        self._firing: set[RoomCode] = set()

    async def tick(self) -> None:
        if not self._health.is_steady:
            return
        moment = self._health.moment()
        alive = {gateway for gateway in moment.gateways if not is_silent(gateway, moment)}
        for code, stored in self._store.cache.items():
            if len(self._firing) >= FIRING_AT_ONCE:
                return
            if stored.due is None:
                stored.due = next_deadline(stored.room, moment.policy).due
                stored.gateways = frozenset(stored.room.gateways)
            if (stored.due > moment.now and stored.gateways <= alive) or code in self._firing:
                continue
            if expire(stored.room, moment).room is not stored.room:
                self._firing.add(code)
                self._tasks.spawn(self._fire(code))

    async def _fire(self, code: RoomCode) -> None:
        try:
            # The room is gone, or the next tick will try again.
            with suppress(Refusal, Unavailable):
                await self._keeper.change(code, expire)
        except TooNew:
            self._store.cache.pop(code, None)
        finally:
            self._firing.discard(code)
