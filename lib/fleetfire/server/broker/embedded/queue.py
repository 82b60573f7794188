"""A work queue. Its jobs are a log's entries, and its leases end with the process, as its workers do."""

import asyncio
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass

from fleetfire.server.broker.checks import check_name, check_payload
from fleetfire.server.broker.embedded.log import Log
from fleetfire.server.broker.embedded.transactions import Transactions
from fleetfire.server.broker.interface import Conflict, Entry, Job, QueueSpec, Unavailable


@dataclass(eq=False)
class Work:
    """A job across all of its deliveries. It has a lease while a worker holds it."""

    entry: Entry
    deliveries: int
    lease: asyncio.TimerHandle | None = None
    finished: bool = False

    def end_lease(self) -> None:
        if self.lease is not None:
            self.lease.cancel()
            self.lease = None


class Jobs:
    """One queue's jobs, shared by all of its handles."""

    def __init__(self, log: Log, transactions: Transactions) -> None:
        self.log = log
        self.transactions = transactions
        self.lease_seconds = 0.0
        self.waiting: OrderedDict[int, Work] = OrderedDict()
        # Set, and replaced, whenever there may be a new job.
        self.news = asyncio.Event()
        self._last_loaded = 0
        self._first_put: int | None = None

    def store(self, key: str, data: bytes) -> None:
        with suppress(Conflict):
            seq = self.log.append(key, data, after=0)
            self._first_put = self._first_put or seq

    async def load(self) -> None:
        """Offer the jobs that have been stored since the last look."""
        for entry in await self.transactions.run(lambda: self.log.after(self._last_loaded)):
            if entry.seq > self._last_loaded:
                self._last_loaded = entry.seq
                # Deliveries are not stored, so a job that an earlier process left counts as having had one.
                inherited = self._first_put is None or entry.seq < self._first_put
                self.offer(Work(entry, deliveries=int(inherited)))

    def offer(self, work: Work) -> None:
        work.end_lease()
        self.waiting[work.entry.seq] = work
        self.wake_workers()

    def wake_workers(self) -> None:
        self.news.set()
        self.news = asyncio.Event()

    def hold(self, work: Work) -> None:
        work.end_lease()
        self.waiting.pop(work.entry.seq, None)
        work.lease = asyncio.get_running_loop().call_later(self.lease_seconds, self.offer, work)

    async def finish(self, work: Work) -> None:
        await self.transactions.run(lambda: self.log.remove(work.entry.seq))
        work.finished = True
        work.end_lease()
        self.waiting.pop(work.entry.seq, None)


class EmbeddedJob:
    def __init__(self, backlog: Jobs, work: Work) -> None:
        self.key = work.entry.key
        self.data = work.entry.data
        self.delivery = work.deliveries
        self._backlog = backlog
        self._work = work

    async def extend(self) -> None:
        # As on NATS, a lease that has run out is not won back.
        if self._backlog.transactions.is_open and self._work.lease is not None:
            self._backlog.hold(self._work)

    async def release(self) -> None:
        if self._backlog.transactions.is_open and not self._work.finished:
            self._backlog.offer(self._work)

    async def finish(self) -> None:
        with suppress(Unavailable):
            await self._backlog.finish(self._work)


class EmbeddedQueue:
    def __init__(self, backlog: Jobs, spec: QueueSpec) -> None:
        self._backlog = backlog
        self._spec = spec
        self._declared = False

    async def put(self, key: str, data: bytes) -> None:
        check_name(key)
        check_payload(data)
        backlog = self._reach()
        try:
            await backlog.transactions.run(lambda: backlog.store(key, data))
        finally:
            # A write that gave no answer may have landed all the same.
            backlog.wake_workers()

    async def take(self, most: int, *, wait_seconds: float) -> list[Job]:
        backlog = self._reach()
        news = backlog.news
        await backlog.load()
        with suppress(TimeoutError):
            async with asyncio.timeout(wait_seconds):
                while not backlog.waiting:
                    await news.wait()
                    news = backlog.news
                    await backlog.load()
        jobs: list[Job] = []
        while backlog.waiting and len(jobs) < most:
            _, work = backlog.waiting.popitem(last=False)
            work.deliveries += 1
            backlog.hold(work)
            jobs.append(EmbeddedJob(backlog, work))
        return jobs

    async def size(self) -> int:
        backlog = self._reach()
        return await backlog.transactions.run(backlog.log.size)

    def _reach(self) -> Jobs:
        if not self._declared:
            self._declared = True
            self._backlog.lease_seconds = self._spec.lease_seconds
        return self._backlog
