"""The one way in which a room changes: decide, store, and only then tell the gateways.

Changes that are asked for in one turn of the event loop are decided on the cached rooms and stored as one
batch. The cache may be stale, and the broker checks nothing but an append. So a change that loses its append,
is refused or changes nothing is decided again, on the room as the broker has it.
"""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec import Struct

from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import BrokerError, Conflict, NoSpace, Unavailable
from fleetfire.server.refusal import Refusal
from fleetfire.server.tasks import Tasks
from fleetfire_rooms import metrics
from fleetfire_rooms.publishing import Asker, Publisher
from fleetfire_rooms.room.change import Outcome
from fleetfire_rooms.room.context import Context
from fleetfire_rooms.room.endings import close_by_operator
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.storage.archive import Archive
from fleetfire_rooms.storage.budget import Budget
from fleetfire_rooms.storage.cache import Stored
from fleetfire_rooms.storage.records import Damaged
from fleetfire_rooms.storage.room_log import RoomLog

# Every lost race means that another writer got through, and a room has few writers.
MAX_ATTEMPTS = 16

Decide = Callable[[Room, Context], Outcome]


class _Job(Struct):
    code: RoomCode
    decide: Decide
    asker: Asker | None
    result: asyncio.Future[Stored]

    def fail(self, error: Exception) -> None:
        if not self.result.done():
            self.result.set_exception(error)


class Committer:
    def __init__(
        self,
        log: RoomLog,
        archive: Archive,
        budget: Budget,
        publisher: Publisher,
        context: Callable[[], Context],
        tasks: Tasks,
    ) -> None:
        self._log = log
        self._archive = archive
        self._budget = budget
        self._publisher = publisher
        self._context = context
        self._tasks = tasks
        self._batch: list[_Job] = []

    async def create(self, outcome: Outcome) -> None:
        """Store a new room. Raises `Conflict` if its code is in use."""
        [result] = await self._log.append([(None, outcome)])
        if isinstance(result, BrokerError):
            raise result
        self._publisher.publish(None, outcome)

    def change(self, code: RoomCode, decide: Decide, asker: Asker | None = None) -> asyncio.Future[Stored]:
        """The room after the change, or whatever `decide` or the broker raised. `decide` may run again."""
        job = _Job(code, decide, asker, asyncio.get_running_loop().create_future())
        if not self._batch:
            self._tasks.spawn(self._commit_batch())
        self._batch.append(job)
        return job.result

    async def close(self, code: RoomCode) -> int:
        """An operator's closing, which works on a damaged room and in a full store too. Returns the head."""
        try:
            return (await self.change(code, close_by_operator)).room.head
        except Damaged:
            await self._archive.discard(code)
            return 0
        except NoSpace:
            # No record can say that it is closed, but a purge can.
            stored = await self._log.load(code)
            outcome = close_by_operator(stored.room, self._context())
            events = await self._log.history.after(stored, 0)
            await self._archive.replace_records(outcome.room, events + outcome.events)
            await self._archive.free_place(outcome.room)
            self._publisher.publish(stored.room, outcome)
            return outcome.room.head

    async def _commit_batch(self) -> None:
        jobs, self._batch = self._batch, []
        cached: list[tuple[_Job, Stored]] = []
        for job in jobs:
            if stored := self._log.cache.trusted(job.code):
                cached.append((job, stored))
            else:
                metrics.CACHE_MISSES.inc()
                self._tasks.spawn(self._commit_afresh(job))
        metrics.CACHE_HITS.inc(len(cached))
        try:
            for job in await self._attempt(cached, is_fresh=False):
                self._tasks.spawn(self._commit_afresh(job))
        except Exception as error:
            for job, _ in cached:
                job.fail(error)

    async def _commit_afresh(self, job: _Job) -> None:
        try:
            for _ in range(MAX_ATTEMPTS):
                if not await self._attempt([(job, await self._log.load(job.code))], is_fresh=True):
                    return
            raise Unavailable(f"Room {job.code} is changing too fast.")
        except Exception as error:
            job.fail(error)

    async def _attempt(self, jobs: Sequence[tuple[_Job, Stored]], *, is_fresh: bool) -> list[_Job]:
        """Decide each job on its record, and store the outcomes. Returns the jobs to be decided again."""
        context = self._context()
        again: list[_Job] = []
        decided: list[tuple[_Job, Stored, Outcome]] = []
        for job, stored in jobs:
            try:
                outcome = job.decide(stored.room, context)
                self._budget.check(stored, outcome)
            except Exception as error:
                if isinstance(error, Refusal) and not is_fresh:
                    again.append(job)
                else:
                    job.fail(error)
                continue
            if outcome.room is not stored.room:
                decided.append((job, stored, outcome))
            elif is_fresh:
                self._finish(job, stored.room, stored, outcome)
            else:
                again.append(job)

        results = await self._log.append([step[1:] for step in decided]) if decided else []
        for (job, before, outcome), result in zip(decided, results, strict=True):
            if isinstance(result, Conflict):
                metrics.CONFLICTS.inc()
                again.append(job)
            elif isinstance(result, BrokerError):
                job.fail(result)
            elif outcome.room.closed:
                self._tasks.spawn(self._finish_closed(job, before.room, result, outcome))
            else:
                self._finish(job, before.room, result, outcome)
        return again

    async def _finish_closed(self, job: _Job, before: Room, stored: Stored, outcome: Outcome) -> None:
        """Whoever sees CLOSED finds the room's place free. What fails here is left to the reaper."""
        with suppress(Unavailable):
            try:
                await self._archive.free_place(outcome.room)
            finally:
                self._finish(job, before, stored, outcome)
            await self._archive.add(stored)

    def _finish(self, job: _Job, before: Room, stored: Stored, outcome: Outcome) -> None:
        self._publisher.publish(before, outcome, job.asker)
        if not job.result.done():
            job.result.set_result(stored)
