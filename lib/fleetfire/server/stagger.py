"""Spreading out work that would swamp another process if it all came at once."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import TypeVar

T = TypeVar("T")


async def staggered(items: Sequence[T], *, gap: float, within: float) -> AsyncIterator[T]:
    """Yield the items `gap` seconds apart, or closer if that would take longer than `within`."""
    clock = asyncio.get_running_loop().time
    start = clock()
    for place, item in enumerate(items):
        if (wait := start + place * min(gap, within / len(items)) - clock()) > 0:
            await asyncio.sleep(wait)
        yield item
