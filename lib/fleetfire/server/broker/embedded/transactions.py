"""Group commit: all that is asked while the disk is busy shares the next transaction, and its one sync.

Statements run on the event loop, where they touch cached pages. Commits, and the checkpoints that they set
off, run in a thread. Statements would be slow there: each would have to win back the interpreter's lock.
Nobody is answered before the commit, so no read shows what a crash could still undo.
"""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from fleetfire.server.broker.embedded.database import Database, is_disk_full
from fleetfire.server.broker.interface import BrokerError, Unavailable

T = TypeVar("T")

# The broker promises an answer in about this time.
PATIENCE_SECONDS = 2


class _Request(NamedTuple):
    work: Callable[[], Any]
    answer: asyncio.Future[Any]


class Transactions:
    def __init__(self, database: Database) -> None:
        self.is_open = True
        self._database = database
        self._waiting: list[_Request] = []
        self._batch: list[_Request] = []
        self._worker: asyncio.Task[None] | None = None
        # Its own, so that a commit never queues behind the AI's thinking. It starts at the first use.
        self._thread = ThreadPoolExecutor(1, "store")
        self._opening_or_closing = asyncio.Lock()

    def run(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """Do the work in its turn. It is done again if its transaction fails.

        It may raise a `BrokerError`, which undoes nothing.
        """
        request = _Request(work, asyncio.get_running_loop().create_future())
        self._waiting.append(request)
        if self._worker is None:
            self._worker = asyncio.create_task(self._work())
        return request.answer

    async def close(self) -> None:
        """A database in memory stays, since closing it would lose what it holds."""
        async with self._opening_or_closing:
            was_open, self.is_open = self.is_open, False
            if self._worker:
                await asyncio.wait([self._worker])
            if was_open and self._database.path:
                await self._in_thread(self._database.close)

    async def reopen(self) -> bool:
        """Whether it had been closed."""
        async with self._opening_or_closing:
            if self.is_open:
                return False
            if self._database.path:
                await self._in_thread(self._database.open)
            self.is_open = True
            return True

    async def _work(self) -> None:
        try:
            while self._waiting:
                self._batch, self._waiting = self._waiting, []
                if self.is_open:
                    await self._settle(self._batch)
                else:
                    _fail(self._batch, Unavailable("The broker is closed."))
        finally:
            self._batch, self._worker = [], None

    async def _settle(self, batch: list[_Request]) -> None:
        try:
            await self._commit_even_on_a_full_disk(batch)
        except Exception as error:
            if len(batch) == 1:
                _fail(batch, self._explain(error))
                return
            # One bad page, or one write too many, must not fail the others.
            for request in batch:
                await self._settle([request])

    async def _commit_even_on_a_full_disk(self, batch: list[_Request]) -> None:
        log_was_emptied = False
        while True:
            try:
                return await self._commit([request for request in batch if not request.answer.done()])
            except Exception as error:
                self._database.sql.rollback()
                if not is_disk_full(error):
                    raise
                if not log_was_emptied:
                    log_was_emptied = True
                    await self._in_thread(self._database.empty_log)
                elif not await self._in_thread(self._database.spend_reserve):
                    raise

    async def _commit(self, batch: list[_Request]) -> None:
        database = self._database
        changes = database.sql.total_changes
        database.begin()
        outcomes = [attempt(request.work) for request in batch]
        if database.path and database.sql.total_changes != changes:
            await self._in_thread(database.commit)
        else:
            database.sql.commit()
        for request, outcome in zip(batch, outcomes, strict=True):
            if isinstance(outcome, BrokerError):
                _fail([request], outcome)
            elif not request.answer.done():
                request.answer.set_result(outcome)

    async def _in_thread(self, work: Callable[[], T]) -> T:
        doing = asyncio.get_running_loop().run_in_executor(self._thread, work)
        while True:
            await asyncio.wait([doing], timeout=PATIENCE_SECONDS)
            if doing.done():
                return doing.result()
            reason = f"The disk that holds {self._database.path} has not answered for {PATIENCE_SECONDS} s."
            _fail(self._batch + self._waiting, Unavailable(reason))
            self._waiting.clear()

    def _explain(self, error: Exception) -> Exception:
        if is_disk_full(error):
            return self._database.disk_is_full()
        if isinstance(error, sqlite3.Error | OSError):
            return Unavailable(f"The store in {self._database.path or 'memory'} failed: {error}.")
        return error


def attempt(work: Callable[..., T], *arguments: object) -> T | BrokerError:
    try:
        return work(*arguments)
    except BrokerError as error:
        return error


def _fail(requests: list[_Request], error: Exception) -> None:
    for request in requests:
        if not request.answer.done():
            request.answer.set_exception(error)
