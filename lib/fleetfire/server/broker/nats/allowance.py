"""Refusing a write ourselves, where NATS's own refusal would do harm.

A cluster whose nodes reach `max_file_store` loses the leaders of all its streams, so that nothing can be read
or purged until the limit is raised. A 2.9 stream that reaches its `max_bytes` drops old entries.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from fleetfire.server.broker.interface import Unavailable, Usage

_STALE_SECONDS = 1
# A reading needs the cluster's API, which may be electing its leader while the stream takes writes.
_PATIENCE_SECONDS = 0.5
# Between readings, a writer spends no more than its part of what is free, as one of this many.
_WRITERS = 8


class Allowance:
    """One stream's free space at the last reading, less what this process has sent since."""

    def __init__(self, read_usage: Callable[[], Awaitable[Usage]]) -> None:
        self._read_usage = read_usage
        self._free: int | None = None
        self._spent = 0
        self._reading: asyncio.Task[None] | None = None
        self._read_at: float | None = None

    async def prepare(self, size: int) -> None:
        """Before spending this much. With space to spare, a new reading is not waited for."""
        is_near = self._free is not None and (self._spent + size) * _WRITERS > self._free
        if self._read_at is None or is_near:
            await asyncio.wait([self._share_reading()], timeout=_PATIENCE_SECONDS)
        elif time.monotonic() - self._read_at > _STALE_SECONDS:
            self._share_reading()

    def spend(self, size: int) -> bool:
        fits = self._free is None or self._spent + size <= self._free
        self._spent += size if fits else 0
        return fits

    def _share_reading(self) -> asyncio.Task[None]:
        if self._reading is None or self._reading.done():
            self._reading = asyncio.create_task(self._read())
        return self._reading

    async def _read(self) -> None:
        spent_before = self._spent
        with suppress(Unavailable):
            self._free = (await self._read_usage()).free
            self._spent -= spent_before
        self._read_at = time.monotonic()
