"""The AI service: takes seats from the queue, and plays them through a gateway as any client would."""

import asyncio
import math
import secrets
import time

import msgspec
import structlog

from fleetfire.client.server import Server
from fleetfire.client.timing import Timing
from fleetfire.protocol.http import LEVELS
from fleetfire.server.admin.survey import Respondent
from fleetfire.server.ai_jobs import AI_SEATS, JOB_VERSION, SeatJob
from fleetfire.server.broker import Broker, Job
from fleetfire.server.stagger import staggered
from fleetfire.server.tasks import Tasks
from fleetfire.settings import Settings
from fleetfire_ai import metrics
from fleetfire_ai.fleets import Fleets
from fleetfire_ai.outage import until_answered
from fleetfire_ai.player import SeatResources
from fleetfire_ai.seat import HeldSeat
from fleetfire_ai.thinking import Thinking

log = structlog.get_logger(__name__)

# A dead replica's seats come back all at once. Small helpings share them among the living.
_MOST_JOBS_AT_ONCE = 32
_TAKE_SECONDS = 5
# Two renewals in a row may be lost.
_RENEW_SECONDS = AI_SEATS.lease_seconds / 3.5
# Well under any scrape interval, at one small request from each replica.
_COUNT_SECONDS = 2
# Longer than NATS takes to elect a leader for the queue.
_WITHOUT_QUEUE_SECONDS = 15
# A successor reads each game from its start, so seats pass one by one, well within the time to stop.
_HANDOVER_GAP_SECONDS = 0.1
_HANDOVER_SECONDS = 8
# A seat without a socket for this long is let go, with a warning, for a replica whose gateway may be up.
_TIMING = Timing(connect_seconds=10, reconnect_seconds=30)


class _Versioned(msgspec.Struct):
    version: int


class Ai:
    def __init__(self, settings: Settings, broker: Broker, server_url: str) -> None:
        self._broker = broker
        self._queue = broker.queue(AI_SEATS)
        self._most_seats = settings.ai_max_seats
        self._resources = SeatResources(
            Server(server_url, timing=_TIMING, direct=True),
            Fleets(broker),
            Thinking(settings),
            settings.ai_move_delay_ms / 1000,
        )
        self._seats: dict[str, tuple[HeldSeat, asyncio.Task[None]]] = {}
        self._vacancy = asyncio.Event()
        self._loops = (self._take_jobs, self._renew_leases, self._count_jobs)
        self._tasks = Tasks()
        self._counted_at = -math.inf
        self._respondent = Respondent(broker, "ai", secrets.token_hex(6), lambda: list(self._seats))
        metrics.SEAT_CAP.set(self._most_seats)

    @property
    def ready(self) -> bool:
        running = len(self._tasks) == len(self._loops)
        has_queue = time.monotonic() - self._counted_at < _WITHOUT_QUEUE_SECONDS
        return running and self._broker.connected and has_queue

    async def start(self) -> None:
        await self._respondent.start()
        for loop in self._loops:
            self._tasks.spawn(loop())

    async def stop(self) -> None:
        await self._tasks.cancel()
        await self._respondent.stop()
        held = list(self._seats.values())
        async with asyncio.TaskGroup() as releases:
            renewals = releases.create_task(self._renew_leases())
            async for seat, task in staggered(held, gap=_HANDOVER_GAP_SECONDS, within=_HANDOVER_SECONDS):
                # A successor need not wait for our socket to close, since it outranks it.
                task.cancel()
                releases.create_task(seat.job.release())
            renewals.cancel()
        await asyncio.gather(*(task for _, task in held), return_exceptions=True)
        if held:
            log.info("seats handed back", seats=len(held))
        self._resources.thinking.close()
        await self._resources.server.close()

    async def _take_jobs(self) -> None:
        while True:
            while len(self._seats) >= self._most_seats:
                self._vacancy.clear()
                await self._vacancy.wait()
            for job in await until_answered(self._next_jobs):
                await self._accept(job)

    async def _next_jobs(self) -> list[Job]:
        most = min(self._most_seats - len(self._seats), _MOST_JOBS_AT_ONCE)
        return await self._queue.take(most, wait_seconds=_TAKE_SECONDS)

    async def _accept(self, job: Job) -> None:
        try:
            version = msgspec.json.decode(job.data, type=_Versioned).version
            details = msgspec.json.decode(job.data, type=SeatJob) if version <= JOB_VERSION else None
        except msgspec.DecodeError:
            log.error("unreadable job dropped", room=job.key)
            await job.finish()
            return
        if details is None or details.level not in LEVELS:
            # Not released: it would come straight back, again and again.
            log.warning("job left to a newer replica", room=job.key, version=version)
        elif job.key in self._seats:
            seat, _ = self._seats[job.key]
            seat.job = max(seat.job, job, key=lambda delivered: delivered.delivery)
        else:
            seat = HeldSeat(job, details, self._resources)
            task = asyncio.create_task(seat.hold())
            self._seats[job.key] = (seat, task)
            metrics.SEATS.inc()
            task.add_done_callback(lambda _: self._vacate(job.key))

    def _vacate(self, key: str) -> None:
        del self._seats[key]
        metrics.SEATS.dec()
        self._vacancy.set()

    async def _renew_leases(self) -> None:
        while True:
            await asyncio.sleep(_RENEW_SECONDS)
            for seat, task in list(self._seats.values()):
                if not task.cancelling():
                    await seat.job.extend()

    async def _count_jobs(self) -> None:
        while True:
            metrics.JOBS.set(await until_answered(self._queue.size))
            self._counted_at = time.monotonic()
            await asyncio.sleep(_COUNT_SECONDS)
