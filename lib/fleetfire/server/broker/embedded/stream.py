"""A handle on an embedded stream."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar

from fleetfire.server.broker.checks import check_name, check_payload
from fleetfire.server.broker.embedded.log import Log
from fleetfire.server.broker.embedded.transactions import Transactions, attempt
from fleetfire.server.broker.interface import Append, BrokerError, Entry, StreamSpec, Usage

T = TypeVar("T")

# Each use of a stream drops what is too old. In one that nobody uses, it stays at most this much longer.
_SWEEP_SECONDS = 10


class EmbeddedStream:
    def __init__(self, log: Log, spec: StreamSpec, transactions: Transactions) -> None:
        self._log = log
        self._spec = spec
        self._transactions = transactions
        self._declared = spec.keeps_limits
        self._next_sweep: asyncio.TimerHandle | None = None

    async def append(self, key: str, data: bytes, *, after: int | None = None) -> int:
        check_name(key)
        check_payload(data)
        return await self._run(lambda: self._log.append(key, data, after))

    async def append_all(self, appends: Sequence[Append]) -> list[int | BrokerError]:
        for key, data, _ in appends:
            check_name(key)
            check_payload(data)
        try:
            return await self._run(lambda: [attempt(self._log.append, *append) for append in appends])
        except BrokerError as error:
            return [error] * len(appends)

    async def last(self, key: str) -> Entry | None:
        check_name(key)
        return await self._run(lambda: self._log.last(key))

    async def first(self, key: str | None = None, *, start: int = 1) -> Entry | None:
        if key is not None:
            check_name(key)
        return await self._run(lambda: self._log.first(key, start))

    async def get(self, seq: int) -> Entry | None:
        return await self._run(lambda: self._log.get(seq))

    async def remove(self, seq: int) -> None:
        await self._run(lambda: self._log.remove(seq))

    async def purge(self, key: str) -> None:
        check_name(key)
        await self._run(lambda: self._log.purge(key))

    async def size(self) -> int:
        return await self._run(self._log.size)

    async def last_seq(self) -> int:
        return await self._run(self._log.last_seq)

    async def keys(self) -> dict[str, int]:
        return await self._run(self._log.counts)

    async def usage(self) -> Usage:
        return await self._run(self._log.usage)

    def _run(self, work: Callable[[], T]) -> asyncio.Future[T]:
        if not self._declared:
            self._declared = True
            self._transactions.run(self._declare).add_done_callback(self._note_declaration)
        self._sweep_later()

        def on_what_is_young() -> T:
            self._log.age_out()
            return work()

        return self._transactions.run(on_what_is_young)

    def _declare(self) -> None:
        self._log.limits = self._spec
        self._log.trim()

    def _note_declaration(self, outcome: asyncio.Future[None]) -> None:
        self._declared = outcome.exception() is None

    def _sweep_later(self) -> None:
        if self._spec.max_age_seconds is not None and self._next_sweep is None:
            self._next_sweep = asyncio.get_running_loop().call_later(_SWEEP_SECONDS, self._sweep)

    def _sweep(self) -> None:
        if self._transactions.is_open:
            self._run(self._log.size).add_done_callback(self._note_sweep)
        else:
            self._next_sweep = None

    def _note_sweep(self, size: asyncio.Future[int]) -> None:
        self._next_sweep = None
        if size.exception() or size.result():
            self._sweep_later()
