import asyncio
import sys

from fleetfire.server.broker import QueueSpec, StreamSpec
from fleetfire.server.broker.memory import MemoryBroker


async def test_time_is_the_event_loops_and_what_has_gone_is_freed_unasked(monkeypatch):
    loop, broker = asyncio.get_running_loop(), MemoryBroker()
    log, jobs = broker.stream(StreamSpec("log", max_age_seconds=60)), broker.queue(QueueSpec("jobs", 60))
    data = bytes(1000)
    references = sys.getrefcount(data)
    await log.append("aged", data)
    await log.remove(await log.append("removed", data))
    await log.append("purged", data)
    await log.purge("purged")
    await jobs.put("seat", b"")
    await jobs.take(1, wait_seconds=0)
    assert sys.getrefcount(data) == references + 1

    time = loop.time
    monkeypatch.setattr(loop, "time", lambda: time() + 61)
    [job] = await jobs.take(1, wait_seconds=1)
    assert job.delivery == 2
    assert sys.getrefcount(data) == references
