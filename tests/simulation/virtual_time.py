"""An event loop whose clock jumps to the next timer, so that minutes pass in milliseconds."""

import asyncio
import selectors

EPOCH_MS = 1_700_000_000_000


class _NeverWaits(selectors.SelectSelector):
    elapsed = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "Everything is waiting, and no timer is set."
        self.elapsed += timeout
        return []


class VirtualTimeLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._jumps = _NeverWaits()
        super().__init__(self._jumps)

    def time(self):
        return self._jumps.elapsed

    def run_in_executor(self, _executor, function, *arguments):
        """In no time: a real thread would finish at a different virtual moment in each run."""

        async def call():
            return function(*arguments)

        return self.create_task(call())


def virtual_now():
    return EPOCH_MS + int(asyncio.get_running_loop().time() * 1000)
