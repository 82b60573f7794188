"""Keeps readings of the store from piling up."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar
from weakref import WeakValueDictionary

# With cold caches every room is asked for at once. All at once, the readings would time out together.
AT_ONCE = 8

T = TypeVar("T")


class Readings:
    """A slow answer brings retries. If each read the room again, they would make it slower still."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._turns = asyncio.Semaphore(AT_ONCE)

    async def once(self, code: str, at_hand: Callable[[], T | None], read: Callable[[], Awaitable[T]]) -> T:
        """What the reader before has left at hand, or else what `read` gives when its turn comes."""
        async with self._locks.setdefault(code, asyncio.Lock()):
            if (found := at_hand()) is not None:
                return found
            async with self._turns:
                return await read()
