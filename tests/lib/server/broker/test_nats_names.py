import asyncio

import pytest
from structlog.testing import capture_logs

from devtools import NatsNode, eventually, free_port
from fleetfire.server.broker import QueueSpec, StreamSpec
from fleetfire.server.broker.nats import NatsBroker

LOG, JOBS = StreamSpec("log"), QueueSpec("jobs", 600)


async def use_everything(broker, word):
    """What a subscription, a stream and a queue give back once each has been given this word."""
    heard, log, jobs = [], broker.stream(LOG), broker.queue(JOBS)
    await broker.subscribe("news", heard.append)
    await broker.publish("news", word)
    await log.append("a", word, after=0)
    await jobs.put("a", word)
    [job] = await jobs.take(5, wait_seconds=10)
    await job.finish()
    assert job.delivery == 1

    async def is_done():
        return await jobs.size() == 0

    await eventually(is_done)
    return heard, (await log.last("a")).data, job.data


async def test_servers_with_different_prefixes_share_nothing(nats_node, connect):
    usual = await use_everything(await connect(nats_node.urls), b"usual")
    club = await use_everything(await connect(nats_node.urls, prefix="club"), b"club")
    assert (usual, club) == (([b"usual"], b"usual", b"usual"), ([b"club"], b"club", b"club"))
    assert {name: stream["config"]["subjects"] for name, stream in nats_node.streams().items()} == {
        "fleetfire-stream-log": ["fleetfire.stream.log.*"],
        "fleetfire-queue-jobs": ["fleetfire.queue.jobs.*"],
        "club-stream-log": ["club.stream.log.*"],
        "club-queue-jobs": ["club.queue.jobs.*"],
    }


async def test_user_needs_only_the_subjects_that_the_manual_lists(tmp_path, connect):
    rights = '{publish: ["club.>", "_INBOX.>", "$JS.>"], subscribe: ["club.>", "_INBOX.>"]}'
    config = f"authorization {{ users: [{{user: u, password: p, permissions: {rights}}}] }}"
    with NatsNode(directory=tmp_path, config=config) as node:
        broker = await connect([node.url.replace("//", "//u:p@")], prefix="club")
        assert await use_everything(broker, b"x") == ([b"x"], b"x", b"x")


@pytest.mark.parametrize("option", ["prefix", "domain"])
@pytest.mark.parametrize("name", ["", "a.b", "a b", ">"])
def test_name_that_would_change_a_subject_is_refused(option, name):
    with pytest.raises(ValueError, match="letters, digits"):
        NatsBroker(["127.0.0.1"], **{option: name})


async def test_leaf_node_waits_for_its_hub_and_stores_there(tmp_path, connect):
    link = f"127.0.0.1:{free_port()}"
    hub = NatsNode("hub", directory=tmp_path, domain="hub", config=f"leafnodes {{ listen: {link} }}")
    remote = f'leafnodes {{ remotes: [{{url: "nats://{link}"}}] }}'
    with NatsNode("leaf", directory=tmp_path, domain="leaf", config=remote) as leaf, capture_logs() as logs:
        connecting = asyncio.create_task(connect(leaf.urls, domain="hub"))
        await eventually(lambda: "check FLEETFIRE_NATS_DOMAIN" in str(logs))
        with hub:
            assert await use_everything(await connecting, b"x") == ([b"x"], b"x", b"x")
            assert (len(hub.streams()), len(leaf.streams())) == (2, 0)
