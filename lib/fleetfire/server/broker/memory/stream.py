"""A handle on an in-process stream."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from fleetfire.server.broker.checks import check_name, check_payload
from fleetfire.server.broker.interface import (
    Append,
    BrokerError,
    Entry,
    StreamSpec,
    Usage,
)
from fleetfire.server.broker.memory.log import Log


class MemoryStream:
    def __init__(self, log: Log, spec: StreamSpec, travel: Callable[[], Awaitable[None]]) -> None:
        self._log = log
        self._spec = spec
        self._travel = travel
        self._declared = False

    async def append(self, key: str, data: bytes, *, after: int | None = None) -> int:
        check_name(key)
        check_payload(data)
        return (await self._reach()).append(key, data, after)

    async def append_all(self, appends: Sequence[Append]) -> list[int | BrokerError]:
        async def attempt(key: str, data: bytes, after: int | None) -> int | BrokerError:
            try:
                return await self.append(key, data, after=after)
            except BrokerError as error:
                return error

        return await asyncio.gather(*(attempt(*append) for append in appends))

    async def last(self, key: str) -> Entry | None:
        check_name(key)
        return (await self._reach()).last(key)

    async def first(self, key: str | None = None, *, start: int = 1) -> Entry | None:
        if key is not None:
            check_name(key)
        return (await self._reach()).first(key, start)

    async def get(self, seq: int) -> Entry | None:
        return (await self._reach()).get(seq)

    async def remove(self, seq: int) -> None:
        (await self._reach()).remove(seq)

    async def purge(self, key: str) -> None:
        check_name(key)
        (await self._reach()).purge(key)

    async def size(self) -> int:
        return len(await self._reach())

    async def keys(self) -> dict[str, int]:
        return (await self._reach()).counts()

    async def usage(self) -> Usage:
        return Usage((await self._reach()).used(), None)

    async def _reach(self) -> Log:
        await self._travel()
        if not self._declared:
            self._declared = True
            self._log.set_limits(self._spec)
        return self._log
