"""Threads for work that a room's rules can make slow, shared so that quick work does not wait for slow.

All work starts in the quick lane. What is still running there after a short try is abandoned, and
done again in the slow lane.
"""

import asyncio
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from queue import PriorityQueue
from typing import Any, TypeVar

T = TypeVar("T")

# Work must call this every millisecond or so, and let what it raises through.
Checkpoint = Callable[[], None]

# After each read, write or NumPy call, a thread waits this long for a busy one to give up the interpreter.
# At Python's own 5 ms, one move's hundreds of such calls add up to a second.
_SWITCH_SECONDS = 0.0005


class _TooSlow(Exception):
    pass


class _Lane:
    """Takes the lowest rank first, and equal ranks in order of arrival."""

    def __init__(self, threads: int, name: str) -> None:
        self._pool = ThreadPoolExecutor(threads, name)
        self._waiting = PriorityQueue[tuple[int, int, Callable[[], Any], Future[Any]]]()
        self._arrivals = count()

    async def run(self, rank: int, work: Callable[[], T]) -> T:
        result = Future[T]()
        self._waiting.put((rank, next(self._arrivals), work, result))
        self._pool.submit(self._run_next)
        return await asyncio.wrap_future(result)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _run_next(self) -> None:
        _, _, work, result = self._waiting.get_nowait()
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work())
            except Exception as error:
                result.set_exception(error)


class Lanes:
    def __init__(self, name: str, *, quick_seconds: float) -> None:
        """`quick_seconds` are the processor's, so a busy machine abandons no more than an idle one."""
        self._quick_seconds = quick_seconds
        # A second thread passes one long step between checkpoints. More would starve the event loop.
        self._quick = _Lane(2, f"fleetfire-{name}-quick")
        self._slow = _Lane(1, f"fleetfire-{name}-slow")

    async def run(self, briefly: Callable[[Checkpoint], T], in_full: Callable[[], T], *, size: int = 0) -> T:
        """The same work for each lane. `size` grows with its longest step, and is 0 for a standard game."""

        def try_briefly() -> T:
            until = time.thread_time() + self._quick_seconds

            def checkpoint() -> None:
                if time.thread_time() > until:
                    raise _TooSlow

            return briefly(checkpoint)

        sys.setswitchinterval(_SWITCH_SECONDS)
        with suppress(_TooSlow):
            return await self._quick.run(size, try_briefly)
        # Not by size, or small slow work could keep large work waiting for ever.
        return await self._slow.run(min(size, 1), in_full)

    def close(self) -> None:
        self._quick.close()
        self._slow.close()
