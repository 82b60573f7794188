"""An in-process work queue."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from fleetfire.server.broker.checks import check_name, check_payload
from fleetfire.server.broker.interface import Job, QueueSpec, Unavailable


@dataclass(eq=False)
class Work:
    """A job across all of its deliveries. It has a lease while a worker holds it."""

    key: str
    data: bytes
    deliveries: int = 0
    lease: asyncio.TimerHandle | None = None

    def end_lease(self) -> None:
        if self.lease is not None:
            self.lease.cancel()
            self.lease = None


@dataclass
class Jobs:
    """One queue's jobs, shared by all of its handles."""

    lease_seconds: float = 0
    unfinished: dict[str, Work] = field(default_factory=dict)
    waiting: OrderedDict[str, Work] = field(default_factory=OrderedDict)
    offered: asyncio.Event = field(default_factory=asyncio.Event)

    def offer(self, work: Work) -> None:
        work.end_lease()
        self.waiting[work.key] = work
        self.offered.set()

    def hold(self, work: Work) -> None:
        work.end_lease()
        self.waiting.pop(work.key, None)
        work.lease = asyncio.get_running_loop().call_later(self.lease_seconds, self.offer, work)

    def finish(self, work: Work) -> None:
        work.end_lease()
        self.waiting.pop(work.key, None)
        del self.unfinished[work.key]


class MemoryJob:
    def __init__(self, backlog: Jobs, work: Work, travel: Callable[[], Awaitable[None]]) -> None:
        self.key = work.key
        self.data = work.data
        self.delivery = work.deliveries
        self._backlog = backlog
        self._work = work
        self._travel = travel

    async def extend(self) -> None:
        # As on NATS, a lease that has run out is not won back.
        if await self._is_unfinished() and self._work.lease is not None:
            self._backlog.hold(self._work)

    async def release(self) -> None:
        if await self._is_unfinished():
            self._backlog.offer(self._work)

    async def finish(self) -> None:
        if await self._is_unfinished():
            self._backlog.finish(self._work)

    async def _is_unfinished(self) -> bool:
        try:
            await self._travel()
        except Unavailable:
            return False
        return self._backlog.unfinished.get(self.key) is self._work


class MemoryQueue:
    def __init__(self, backlog: Jobs, spec: QueueSpec, travel: Callable[[], Awaitable[None]]) -> None:
        self._backlog = backlog
        self._spec = spec
        self._travel = travel
        self._declared = False

    async def put(self, key: str, data: bytes) -> None:
        check_name(key)
        check_payload(data)
        backlog = await self._reach()
        if key not in backlog.unfinished:
            work = backlog.unfinished[key] = Work(key, data)
            backlog.offer(work)

    async def take(self, most: int, *, wait_seconds: float) -> list[Job]:
        backlog = await self._reach()
        with suppress(TimeoutError):
            async with asyncio.timeout(wait_seconds):
                while not backlog.waiting:
                    backlog.offered.clear()
                    await backlog.offered.wait()
        jobs: list[Job] = []
        while backlog.waiting and len(jobs) < most:
            _, work = backlog.waiting.popitem(last=False)
            work.deliveries += 1
            backlog.hold(work)
            jobs.append(MemoryJob(backlog, work, self._travel))
        return jobs

    async def size(self) -> int:
        return len((await self._reach()).unfinished)

    async def _reach(self) -> Jobs:
        await self._travel()
        if not self._declared:
            self._declared = True
            self._backlog.lease_seconds = self._spec.lease_seconds
        return self._backlog
