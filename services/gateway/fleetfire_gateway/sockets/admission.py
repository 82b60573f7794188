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


class AdmissionQueue:
    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(AT_ONCE)

    @asynccontextmanager
    async def turn(self, *, within: float | None = None) -> AsyncIterator[None]:
        """Raises `Refusal` if no turn comes in that many seconds."""
        try:
            async with asyncio.timeout(within):
                await self._turns.acquire()
        except TimeoutError:
            count_refusal("arrivals")
            raise Refusal("overloaded", "Many players are connecting at once. Try again.") from None
        try:
            yield
        finally:
            self._turns.release()
