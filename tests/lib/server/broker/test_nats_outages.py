import asyncio
import gc

import pytest
import uvloop
from structlog.testing import capture_logs

from devtools import eventually
from fleetfire.server.broker import Full, QueueSpec, StreamSpec, Unavailable
from fleetfire.server.broker.nats import NatsAccess, NatsBroker


async def test_server_that_starts_late_is_waited_for_with_one_line(nats_node, connect):
    nats_node.kill()
    with capture_logs() as logs:
        connecting = asyncio.create_task(connect([nats_node.url.replace("//", "//ada:hunter2@")]))
        await eventually(lambda: logs)
        assert not (await asyncio.wait([connecting], timeout=0.5))[0]
        nats_node.start()
        assert (await connecting).connected
    assert [line["event"] for line in logs if line["event"] != "old NATS"] == [
        "waiting for NATS",
        "connected to NATS",
    ]
    assert "hunter2" not in str(logs)


async def test_outage_loses_nothing_stored_and_sends_nothing_late(nats_node, connect):
    broker, heard = await connect(nats_node.urls), []
    log, jobs = broker.stream(StreamSpec("log")), broker.queue(QueueSpec("jobs", 600))
    await broker.subscribe("before", heard.append)
    await log.append("a", b"kept")
    await jobs.put("a", b"kept")

    nats_node.kill()
    await broker.publish("before", b"buffered as it died")
    await eventually(lambda: not broker.connected)
    await broker.subscribe("during", heard.append)
    await broker.publish("before", b"dropped")
    with pytest.raises(Unavailable, match="connection"):
        await log.append("a", b"refused")

    nats_node.start()
    await eventually(lambda: broker.connected)
    assert broker.generation == 1
    await broker.publish("before", b"one")
    await broker.publish("during", b"two")
    await eventually(lambda: len(heard) >= 2)
    assert sorted(heard) == [b"one", b"two"]
    assert await log.last("a") == (1, "a", b"kept")
    assert [job.data for job in await jobs.take(1, wait_seconds=10)] == [b"kept"]


async def test_vanished_streams_and_queues_are_created_again_with_their_limits(nats_node, connect):
    broker = await connect(nats_node.urls)
    written, read = (broker.stream(StreamSpec(name, max_entries=1)) for name in ("written", "read"))
    filled, drained = (broker.queue(QueueSpec(name, 600)) for name in ("filled", "drained"))
    await asyncio.gather(written.append("a", b""), read.append("a", b""), filled.size(), drained.size())
    nats_node.kill()
    await eventually(lambda: not broker.connected)
    nats_node.wipe()
    nats_node.start()
    await eventually(lambda: broker.connected)

    assert await written.append("a", b"", after=0) == 1
    with pytest.raises(Full):
        await written.append("b", b"")
    assert await read.last("a") is None
    assert await drained.take(1, wait_seconds=0) == []
    await filled.put("a", b"")
    assert len(await filled.take(1, wait_seconds=10)) == 1
    assert [stream["config"]["storage"] for stream in nats_node.streams().values()] == ["file"] * 4


async def test_frozen_server_times_out_and_is_given_up_even_with_full_buffers(nats_node, connect):
    broker = await connect(nats_node.urls)
    log, jobs = broker.stream(StreamSpec("log")), broker.queue(QueueSpec("jobs", 600))
    await asyncio.gather(log.size(), jobs.size())
    nats_node.freeze()
    for _ in range(40):
        await broker.publish("flood", bytes(800_000))
    calls = [log.append("a", b""), broker.stream(StreamSpec("new")).size(), jobs.take(1, wait_seconds=600)]
    outcomes = await asyncio.gather(*calls, return_exceptions=True)
    assert all(isinstance(outcome, Unavailable) for outcome in outcomes)
    assert [str(outcome) for outcome in outcomes[:2]] == ["NATS did not answer in time."] * 2

    await eventually(lambda: not broker.connected)
    nats_node.thaw()
    await eventually(lambda: broker.connected)
    assert await log.append("a", b"", after=0) == 1


async def test_credentials_refused_after_the_start_are_reported_and_waited_out(nats_node, connect):
    broker = await connect(nats_node.urls, access=NatsAccess(token="right"))
    with capture_logs() as logs:
        nats_node.config = "authorization { token: other }"
        nats_node.restart()
        await eventually(lambda: "refused the credentials" in str(logs))
    nats_node.config = "authorization { token: right }"
    nats_node.restart()
    await eventually(lambda: broker.connected)


@pytest.mark.parametrize("run", [asyncio.run, uvloop.run], ids=["asyncio", "uvloop"])
def test_crashes_under_load_raise_only_unavailable_and_leave_nothing_behind(nats_node, run, caplog):
    acknowledged = []

    async def write(broker, log):
        while True:
            try:
                await broker.publish("noise", bytes(2000))
                acknowledged.append(await log.append("a", b""))
            except Unavailable:
                await asyncio.sleep(0.01)

    async def crash_repeatedly():
        broker = NatsBroker(nats_node.urls)
        await broker.connect()
        await broker.subscribe("noise", len)
        log = broker.stream(StreamSpec("log"))
        async with asyncio.TaskGroup() as group:
            writers = [group.create_task(write(broker, log)) for _ in range(50)]
            for _ in range(3):
                goal = len(acknowledged) + 200
                await eventually(lambda goal=goal: len(acknowledged) > goal)
                await asyncio.to_thread(nats_node.kill)
                await asyncio.to_thread(nats_node.start)
            for writer in writers:
                writer.cancel()
        await broker.close()
        await eventually(lambda: len(asyncio.all_tasks()) == 1)

    run(crash_repeatedly())
    assert len(set(acknowledged)) == len(acknowledged)
    assert caplog.text == ""


async def test_waiting_for_a_server_can_be_cancelled_at_any_moment(nats_node):
    nats_node.kill()
    for turns in range(30):
        connecting = asyncio.create_task(NatsBroker(nats_node.urls).connect())
        for _ in range(turns):
            await asyncio.sleep(0)
        connecting.cancel()
        await eventually(connecting.cancelled, timeout=5)


async def test_batch_that_is_given_up_leaves_no_error_to_be_logged(nats_node, connect, caplog):
    broker = await connect(nats_node.urls)
    log = broker.stream(StreamSpec("log"))
    await log.append("a", b"")
    nats_node.freeze()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(log.append_all([(key, b"", None) for key in "abc"]), 0.1)
    nats_node.kill()
    await eventually(lambda: not broker.connected)
    await broker.close()
    gc.collect()
    assert "never retrieved" not in caplog.text
