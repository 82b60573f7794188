"""Something that a backup holds, and the plainest kind: a stream that is copied entry by entry."""

from collections import Counter
from collections.abc import AsyncIterator, Iterable
from typing import NamedTuple, Protocol

from fleetfire.server.broker import Broker, StreamSpec
from fleetfire.server.broker.reading import each_entry


class Item(NamedTuple):
    key: str
    data: bytes


class Lasting(Protocol):
    """It is saved while games run, and may be loaded while services do."""

    name: str
    # The keys that the last `save` found damaged, and left out.
    damaged: list[str]

    def save(self) -> AsyncIterator[Item]: ...

    def check(self, item: Item) -> None:
        """Raise `Malformed` if this release could not load it."""

    async def is_in_use(self) -> bool:
        """Whether the store holds some already, with which a backup's must not be mixed."""

    async def load(self, items: Iterable[Item]) -> None:
        """What is there already is passed over, so that a restore which was cut short can be run again."""


class CopiedStream:
    """For entries that do not point to each other: they keep their order, but not their sequence numbers."""

    def __init__(self, broker: Broker, spec: StreamSpec) -> None:
        self.name = spec.name
        self.damaged: list[str] = []
        self._stream = broker.stream(spec)

    async def save(self) -> AsyncIterator[Item]:
        async for entry in each_entry(self._stream):
            yield Item(entry.key, entry.data)

    def check(self, item: Item) -> None:
        """Whoever reads an entry judges its version."""

    async def is_in_use(self) -> bool:
        return False

    async def load(self, items: Iterable[Item]) -> None:
        present = Counter(await self._stream.keys())
        for key, data in items:
            if present[key]:
                present[key] -= 1
            else:
                await self._stream.append(key, data)
