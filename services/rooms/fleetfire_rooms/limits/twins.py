"""Twins are copies of one request for a seat that arrive together.

On one replica, only the first pays the limits. On two each may, but none is refused for what a twin paid.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar
from weakref import WeakValueDictionary

from fleetfire_rooms.limits.per_minute import JUST_NOW_MS, JustSpent

T = TypeVar("T")

_TRIES = 5


class Twins:
    def __init__(self) -> None:
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def in_turn(self, token_hash: str, serve: Callable[[], Awaitable[T]]) -> T:
        """`serve` must look for what an earlier twin has stored before it pays."""
        async with self._turns.setdefault(token_hash, asyncio.Lock()):
            for _ in range(_TRIES):
                with suppress(JustSpent):
                    return await serve()
                # Perhaps by a twin on another replica, as happens while gateways disagree on which to ask.
                await asyncio.sleep(JUST_NOW_MS / _TRIES / 1000)
            return await serve()
