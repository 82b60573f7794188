"""What `sync_interval: always` costs NATS's appends, on the disk that holds the temporary folder."""

import asyncio
import statistics
import time
from collections import defaultdict
from contextlib import suppress
from itertools import product

from devtools import NatsCluster, NatsNode, eventually
from devtools.nats import SHIPPED_VERSION
from fleetfire.server.broker import Conflict, Stream, StreamSpec, Unavailable
from fleetfire.server.broker.nats import NatsBroker

_RECORD = bytes(600)
_ROUNDS = 3
_SECONDS = 2
_BUSY_ROOMS = 64


async def write(log: Stream, key: str) -> list[float]:
    """As a room does: each append after the last. Returns how long each took."""
    waits, last, end = [], 0, time.perf_counter() + _SECONDS
    while (start := time.perf_counter()) < end:
        # A cluster may take the append that it has just acknowledged for one still under way.
        with suppress(Conflict):
            last = await log.append(key, _RECORD, after=last)
            waits.append(time.perf_counter() - start)
    newest = await log.last(key)
    assert newest is not None
    assert newest.seq == last, "An append was refused, and stored all the same."
    return waits


async def measure(urls: list[str]) -> tuple[float, float]:
    """The median milliseconds of one writer's append, and the appends a second of many writers."""
    broker = NatsBroker(urls, replicas=len(urls))
    await broker.connect()
    try:
        log = broker.stream(StreamSpec("log"))
        await eventually(lambda: log.append("first", _RECORD), ignoring=Unavailable)
        alone = await write(log, "alone")
        start = time.perf_counter()
        busy = await asyncio.gather(*(write(log, f"room{number}") for number in range(_BUSY_ROOMS)))
        return statistics.median(alone) * 1000, sum(map(len, busy)) / (time.perf_counter() - start)
    finally:
        await broker.close()


def main() -> None:
    results = defaultdict(list)
    for _, size, interval in product(range(_ROUNDS), (1, 3), ("2m", "always")):
        nats = NatsNode(version=SHIPPED_VERSION) if size == 1 else NatsCluster(size)
        for node in nats.nodes if isinstance(nats, NatsCluster) else [nats]:
            node.jetstream["sync_interval"] = f'"{interval}"'
        with nats:
            results[size, interval].append(asyncio.run(measure(nats.urls)))
    print(f"nodes  sync_interval  ms for one append  appends a second, {_BUSY_ROOMS} at a time")
    for (size, interval), rounds in results.items():
        waits, rates = (sorted(column) for column in zip(*rounds, strict=True))
        wait = f"{statistics.median(waits):.2f} ({waits[0]:.2f} to {waits[-1]:.2f})"
        rate = f"{statistics.median(rates):.0f} ({rates[0]:.0f} to {rates[-1]:.0f})"
        print(f"{size:<7}{interval:<15}{wait:<19} {rate}")


if __name__ == "__main__":
    main()
