"""Background tasks that belong to one owner, and end with it."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

import structlog

from fleetfire.server.broker import Unavailable

log = structlog.get_logger(__name__)

RETRY_SECONDS = 1.0


class Tasks:
    """Unlike a `TaskGroup`, it logs a task's failure and lets the others go on: they serve other games."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def __len__(self) -> int:
        return len(self._running)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._ended)
        return task

    def repeat(self, step: Callable[[], Awaitable[None]], *, every: float) -> None:
        """Run `step` now, and again `every` seconds after each run; sooner if the broker was away."""

        async def loop() -> None:
            while True:
                pause = every
                try:
                    await step()
                except Unavailable:
                    # The broker reports its own outages.
                    pause = min(every, RETRY_SECONDS)
                except Exception:
                    log.exception("a periodic task failed")
                await asyncio.sleep(pause)

        self.spawn(loop())

    async def finish(self, *, within: float) -> None:
        """Let the tasks end by themselves, and cancel those that take longer."""
        with suppress(TimeoutError):
            async with asyncio.timeout(within):
                # A task may start another before it ends.
                while self._running:
                    await asyncio.wait(self._running)
        await self.cancel()

    async def cancel(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()) is not None:
            log.error("a background task failed", exc_info=error)
