"""Lets a crowd of sockets through to rooms a few at a time, in order.

When a gateway or a proxy dies, thousands come or go at once. Were they all passed on, answers would come so
late that each request was sent again, and the copies would keep rooms from ever catching up.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fleetfire.server.refusal import Refusal
from fleetfire.server.telemetry.refusals import count_refusal

# Enough to keep a replica busy, and few enough that it answers them all long before the first retry.
AT_ONCE = 128
# A wait that a player on a short clock would miss.
SLOW_SECONDS = 1.0


class AdmissionQueue:
    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(AT_ONCE)
        # When each came that is waiting for its turn or having it, oldest first.
        self._came_at: dict[object, float] = {}

    @property
    def is_slow(self) -> bool:
        now = asyncio.get_running_loop().time()
        return now - next(iter(self._came_at.values()), now) > SLOW_SECONDS

    @asynccontextmanager
    async def turn(self, *, within: float | None = None) -> AsyncIterator[None]:
        """Raises `Refusal` if no turn comes in that many seconds."""
        visitor = object()
        self._came_at[visitor] = asyncio.get_running_loop().time()
        try:
            await self._wait_for_turn(within)
            try:
                yield
            finally:
                self._turns.release()
        finally:
            del self._came_at[visitor]

    async def _wait_for_turn(self, within: float | None) -> None:
        try:
            async with asyncio.timeout(within):
                await self._turns.acquire()
        except TimeoutError:
            count_refusal("arrivals")
            raise Refusal("overloaded", "Many players are connecting at once. Try again.") from None
