import asyncio

import pytest

from devtools import NatsCluster, eventually
from fleetfire.server.broker import Conflict, Full, QueueSpec, StreamSpec, Unavailable
from tests.lib.server.broker.races import tally


@pytest.fixture
async def replicas(shared_cluster, connect):
    """Two on each node."""
    return [await connect([url], replicas=3) for url in shared_cluster.urls * 2]


async def declared(handles):
    """Declare from all of them at once. On a crowded machine, the elections can outlast one call."""

    async def all_answer():
        return await tally(handle.size() for handle in handles) == {"stored": len(handles)}

    await eventually(all_answer)
    return handles


async def test_one_writer_wins_each_race_across_nodes(replicas, name):
    logs = await declared([broker.stream(StreamSpec(name)) for broker in replicas])
    last = 0
    for race in range(100):
        assert await tally(log.append("room", b"", after=last) for log in logs) == {"stored": 1, Conflict: 5}
        last = (await logs[race % 6].last("room")).seq
    assert await logs[0].keys() == {"room": 100}


@pytest.mark.parametrize("limit", ["max_entries", "max_per_key"])
async def test_quota_is_exact_across_nodes_before_and_after_a_change(replicas, name, limit):
    for quota, room in [(25, 25), (35, 10)]:
        logs = await declared([broker.stream(StreamSpec(name, **{limit: quota})) for broker in replicas])
        assert await tally(log.append("a", b"") for log in logs * 10) == {"stored": room, Full: 60 - room}
    await asyncio.gather(*(log.remove(3) for log in logs), logs[0].remove(999))
    assert await logs[2].size() == 34


async def test_job_put_on_every_node_is_delivered_once(replicas, name):
    queues = await declared([broker.queue(QueueSpec(name, 600)) for broker in replicas])
    await asyncio.gather(*(queue.put("seat", b"") for queue in queues))
    batches = await asyncio.gather(*(queue.take(5, wait_seconds=0.3) for queue in queues))
    assert [job.key for batch in batches for job in batch] == ["seat"]


async def test_replica_count_rises_but_never_falls(shared_cluster, connect, name):
    stream = f"fleetfire-stream-{name}"
    for quota, (asked, expected) in enumerate([(1, 1), (3, 3), (1, 3)], start=5):
        broker = await connect(shared_cluster.urls, replicas=asked)
        log = broker.stream(StreamSpec(name, max_entries=quota))
        await eventually(lambda log=log: log.append("a", b""), ignoring=Unavailable)
        config = shared_cluster.leader(stream).streams()[stream]["config"]
        assert (config["num_replicas"], config["max_msgs"]) == (expected, quota)


async def test_client_of_one_node_outlives_it_and_knows_when_the_majority_is_gone(tmp_path, connect):
    with NatsCluster(directory=tmp_path) as cluster:
        spec = StreamSpec("log")
        [log] = await declared([(await connect(cluster.urls, replicas=3)).stream(spec)])
        await log.append("a", b"kept")
        first = cluster.leader("fleetfire-stream-log")
        log = (await connect([first.url], replicas=3)).stream(spec)
        assert await log.size() == 1

        await asyncio.to_thread(first.stop)
        assert await eventually(lambda: log.last("a"), ignoring=Unavailable) == (1, "a", b"kept")
        await eventually(lambda: log.append("b", b""), ignoring=Unavailable)

        second = cluster.leader("fleetfire-stream-log")
        next(node for node in cluster.nodes if node not in (first, second)).kill()

        async def probe_fails():
            return (await tally([log.size()]))["stored"] == 0

        await eventually(probe_fails)


async def test_clients_stay_where_they_are_while_a_leader_is_elected(tmp_path, connect):
    with NatsCluster(directory=tmp_path) as cluster:
        leader = cluster.nodes[0].monitor("/jsz")["meta_cluster"]["leader"]
        followers = [node for node in cluster.nodes if node.name != leader]
        brokers = [await connect(node.urls, replicas=3) for node in followers * 2]
        next(node for node in cluster.nodes if node.name == leader).kill()

        def requests():
            return [node.monitor("/jsz")["api"]["total"] for node in followers]

        # The new leader counts their questions: some three each outlast any decision to move.
        goal = sum(requests()) + 3 * len(brokers)
        await eventually(lambda: sum(requests()) >= goal)
        assert any(node.monitor("/varz")["total_connections"] > 2 for node in followers), (
            "Nobody looked around."
        )
        assert [broker.generation for broker in brokers] == [0] * 4
