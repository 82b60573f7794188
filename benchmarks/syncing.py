"""What syncing every commit costs the embedded store: python -m benchmarks.syncing [FOLDER ON THE DISK]."""

import asyncio
import os
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from fleetfire.server.broker import StreamSpec
from fleetfire.server.broker.embedded import EmbeddedBroker

RECORD = os.urandom(600)
SECONDS = 1
REPEATS = 3


async def appends_per_second(folder: Path, syncing: str, writers: int) -> float:
    """Each writer appends to a key of its own, and waits for the answer before its next."""
    broker = EmbeddedBroker(folder)
    # The product has no such switch.
    broker._database.sql.execute(f"PRAGMA synchronous = {syncing}")
    log = broker.stream(StreamSpec("rooms"))
    began = perf_counter()

    async def write(key: str) -> None:
        seq = 0
        while perf_counter() - began < SECONDS:
            seq = await log.append(key, RECORD, after=seq)

    await asyncio.gather(*(write(f"room{number}") for number in range(writers)))
    rate = await log.size() / (perf_counter() - began)
    await broker.close()
    return rate


async def main(disk: str | None) -> None:
    print("| Writers | Appends a second, each commit synced | Only checkpoints synced |\n|---|---|---|")
    for writers in (1, 10, 100):
        rates: dict[str, list[float]] = {"FULL": [], "NORMAL": []}
        for syncing in [*rates] * REPEATS:
            with tempfile.TemporaryDirectory(dir=disk) as folder:
                rates[syncing].append(await appends_per_second(Path(folder), syncing, writers))
        print(f"| {writers} | {median(rates['FULL']):,.0f} | {median(rates['NORMAL']):,.0f} |")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1] if len(sys.argv) > 1 else None))
