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
    def __init__(self, jobs: Jobs, work: Work) -> None:
        self.key = work.entry.key
        self.data = work.entry.data
        self.delivery = work.deliveries
        self._jobs = jobs
        self._work = work

    async def extend(self) -> None:
        # As on NATS, a lease that has run out is not won back.
        if self._jobs.transactions.is_open and self._work.lease is not None:
            self._jobs.hold(self._work)

    async def release(self) -> None:
        if self._jobs.transactions.is_open and not self._work.finished:
            self._jobs.offer(self._work)

    async def finish(self) -> None:
        with suppress(Unavailable):
            await self._jobs.finish(self._work)


class EmbeddedQueue:
    def __init__(self, jobs: Jobs, spec: QueueSpec) -> None:
        self._jobs = jobs
        self._spec = spec
        self._declared = False

    async def put(self, key: str, data: bytes) -> None:
        check_name(key)
        check_payload(data)
        jobs = self._reach()
        try:
            await jobs.transactions.run(lambda: jobs.store(key, data))
        finally:
            # A write that gave no answer may have landed all the same.
            jobs.wake_workers()

    async def take(self, most: int, *, wait_seconds: float) -> list[Job]:
        jobs = self._reach()
        news = jobs.news
        await jobs.load()
        with suppress(TimeoutError):
            async with asyncio.timeout(wait_seconds):
                while not jobs.waiting:
                    await news.wait()
                    news = jobs.news
                    await jobs.load()
        taken: list[Job] = []
        while jobs.waiting and len(taken) < most:
            _, work = jobs.waiting.popitem(last=False)
            work.deliveries += 1
            jobs.hold(work)
            taken.append(EmbeddedJob(jobs, work))
        return taken

    async def size(self) -> int:
        jobs = self._reach()
        return await jobs.transactions.run(jobs.log.size)

    def _reach(self) -> Jobs:
        if not self._declared:
            self._declared = True
            self._jobs.lease_seconds = self._spec.lease_seconds
        return self._jobs
