"""A gateway's connection to the rooms service: its heartbeat, and noticing when pushes may have been lost."""

import asyncio
from collections.abc import Callable

from msgspec import msgpack

from fleetfire.clock import Clock, Millis, now
from fleetfire.server.broker import Broker
from fleetfire.server.rpc.client import RoomsClient
from fleetfire.server.rpc.messages import BEAT_SECONDS, GATEWAY_BEATS, Beat
from fleetfire.server.rpc.shared_clock import ROUND_SECONDS, SharedClock
from fleetfire.server.tasks import Tasks
from fleetfire_gateway.metrics import REPLICAS
from fleetfire_gateway.sockets.admission import AdmissionQueue
from fleetfire_gateway.sockets.feeds import Feeds

TICK_SECONDS = 0.25
# A lost push that nothing else brings to light is found within this time.
QUIET_SECONDS = 30
# A pause of our own that is long enough for pushes to have been dropped, or our seats given up.
STALL_SECONDS = 2
# Longer than a NATS node or a replica takes to hand over, which no player need hear of.
OUT_SECONDS = 1.5
# Longer than NATS takes to elect a leader. After that, another gateway may have better luck.
CUT_OFF_SECONDS = 15
# A countdown that is wrong by less is not worth a new socket.
JUMP_MS = 2000
# By then every replica has heard what moved our clock.
JUMP_SECONDS = 2 * ROUND_SECONDS


class Uplink:
    def __init__(self, broker: Broker, wall: Clock = now) -> None:
        self._broker = broker
        self._tasks = Tasks()
        self._loop = asyncio.get_running_loop()
        self.rooms = RoomsClient(broker, on_push=lambda push: self.feeds.receive(push))
        self.feeds: Feeds = Feeds(self.rooms, self._tasks)
        self.arrivals = AdmissionQueue()
        self.clock = SharedClock(broker, self.rooms.id, wall)
        # The clock's offset as sockets have been told of it, and when it was last near that.
        self._told_offset: Millis | None = None
        self._offset_held_at = 0.0
        self._synced_with: tuple[int, int] | None = None
        self._ticked_at = self._reachable_at = self._loop.time()

    @property
    def is_out(self) -> bool:
        return self._ticked_at - self._reachable_at > OUT_SECONDS

    @property
    def is_cut_off(self) -> bool:
        return self._ticked_at - self._reachable_at > CUT_OFF_SECONDS

    def take_clock_jump(self) -> bool:
        """True once for each time that the shared clock has jumped."""
        if not self.clock.is_set.is_set():
            return False
        offset = self.clock.offset
        if self._told_offset is None:
            self._told_offset = offset
        if abs(offset - self._told_offset) <= JUMP_MS:
            self._offset_held_at = self._ticked_at
        elif self._ticked_at - self._offset_held_at > JUMP_SECONDS:
            self._told_offset = offset
            return True
        return False

    async def start(self, count_sockets: Callable[[], int | None] = lambda: None) -> None:
        await self.rooms.start()
        await self.clock.start()
        self._tasks.repeat(lambda: self._beat(count_sockets()), every=BEAT_SECONDS)
        self._tasks.repeat(self._tick, every=TICK_SECONDS)

    async def stop(self) -> None:
        await self._tasks.cancel()
        await self.clock.stop()
        await self.rooms.stop()

    async def _beat(self, sockets: int | None) -> None:
        beat = Beat(
            self.rooms.id,
            heard=self.rooms.replicas.last_beats,
            sockets=sockets,
            is_slow_to_seat=self.arrivals.is_slow,
        )
        await self._broker.publish(GATEWAY_BEATS, msgpack.encode(beat))

    async def _tick(self) -> None:
        now = self._loop.time()
        if now - self._ticked_at > STALL_SECONDS:
            self._synced_with, self._reachable_at = None, now
        self._ticked_at = now
        REPLICAS.set(len(self.rooms.replicas))
        if self.rooms.reachable:
            self._reachable_at = now
            routes = (self._broker.generation, self.rooms.replicas.changes)
            if routes != self._synced_with:
                self._synced_with = routes
                self.feeds.sync_all()
        self.feeds.sync_quiet(now, QUIET_SECONDS)
