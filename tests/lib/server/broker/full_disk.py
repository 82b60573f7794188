"""Run by test_embedded.py, with the path of a small disk that it may fill."""

import asyncio
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from fleetfire.server.broker import NoSpace, StreamSpec
from fleetfire.server.broker.embedded import EmbeddedBroker

RECORD = bytes(1500)


async def main(disk):
    def another_program_takes_all():
        with suppress(OSError), (disk / "theirs").open("ab", buffering=0) as theirs:
            while theirs.write(bytes(65536)):
                pass
        assert shutil.disk_usage(disk).free == 0

    async def fill(prefix):
        """Rooms of 500 records, until one is refused."""
        for room in range(100):
            for _ in range(10):
                for result in await log.append_all([(f"{prefix}{room}", RECORD, None)] * 50):
                    if not isinstance(result, int):
                        assert isinstance(result, NoSpace), result
                        return room
        raise AssertionError("The disk never filled.")

    broker = EmbeddedBroker(disk / "store")
    log = broker.stream(StreamSpec("log"))
    whole_reserve = (disk / "store" / "reserve").stat().st_size
    rooms = await fill("old")
    assert rooms >= 6
    another_program_takes_all()
    with pytest.raises(NoSpace, match="is full"):
        await log.append("new", RECORD)
    assert (await log.usage()).free < 2 * len(RECORD)

    # Its own pages are used again, though the disk has nothing to give.
    await log.purge("old0")
    another_program_takes_all()
    assert (await log.usage()).free > 400 * len(RECORD)
    for _ in range(300):
        await log.append("new", RECORD)
        another_program_takes_all()
    await fill("newer")

    # Closing frees the write-ahead log, and that space goes too.
    size = await log.size()
    await broker.close()
    another_program_takes_all()
    broker = EmbeddedBroker(disk / "store")
    log = broker.stream(StreamSpec("log"))
    assert (await log.size(), (await log.last("new")).data) == (size, RECORD)
    for room in range(1, rooms):
        another_program_takes_all()
        await log.remove((await log.first(f"old{room}")).seq)
        await log.purge(f"old{room}")
    assert await log.size() == size - 500 * (rooms - 1)
    assert (disk / "store" / "reserve").stat().st_size < whole_reserve

    (disk / "theirs").unlink()
    assert await fill("last") >= rooms - 2
    assert (disk / "store" / "reserve").stat().st_size == whole_reserve
    await broker.close()
    print("healed")


asyncio.run(main(Path(sys.argv[1])))
