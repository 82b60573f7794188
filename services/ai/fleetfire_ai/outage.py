"""Waiting out the broker's absence."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import count
from typing import TypeVar

from fleetfire.client.timing import Timing
from fleetfire.server.broker import Unavailable

T = TypeVar("T")

_PAUSES = Timing(longest_backoff_seconds=1)


async def until_answered(request: Callable[[], Awaitable[T]]) -> T:
    """Repeat a request until the broker answers it, however long that takes."""
    failures = count()
    while True:
        try:
            return await request()
        except Unavailable:
            await asyncio.sleep(_PAUSES.backoff(next(failures)))
