"""Each way in which NATS is full, and how much it says is left."""

import asyncio
from contextlib import ExitStack

import nats
import pytest
from structlog.testing import capture_logs

from devtools import NATS_VERSIONS, NatsCluster, NatsNode, eventually, filling
from devtools.probes import ask_jetstream
from fleetfire.server.broker import Misconfigured, NoSpace, QueueSpec, StreamSpec, Unavailable
from fleetfire.server.broker.nats import NatsAccess, space
from tests.lib.server.broker import identities
from tests.lib.server.broker.test_nats_cluster import declared

MB = 2**20
BLOCK = bytes(50_000)
LOG, OTHER = StreamSpec("log", share=0.5), StreamSpec("other", share=0.25)


@pytest.fixture(params=NATS_VERSIONS)
def server(request, tmp_path):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(
            NatsNode(directory=tmp_path, version=request.param, **options)
        )


def account(limits=None):
    """A client with no password is in an account with these limits, and the user `other` in a second one."""
    jetstream = f"{{ {limits} }}" if limits else "enabled"
    ours = f"ours {{ jetstream: {jetstream}, users: [{{user: us, password: p}}] }}"
    theirs = "theirs { jetstream: enabled, users: [{user: other, password: p}] }"
    return f"accounts {{ {ours}, {theirs} }}\nno_auth_user: us"


async def fill(stream, data=BLOCK, keys="ab"):
    """How many entries it took, and the refusal that followed."""
    for count in range(5000):
        try:
            await stream.append(keys[count % len(keys)], data)
        except NoSpace as refusal:
            return count, str(refusal)
    raise AssertionError("It never filled.")


async def free(stream):
    return (await stream.usage()).free


def about(size):
    return pytest.approx(size, abs=len(BLOCK) * 1.2)


def reservations(node):
    return {name.split("-")[-1]: stream["config"]["max_bytes"] for name, stream in node.streams().items()}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"max_file_store": 2 * MB}, "insufficient resources (10023)"),
        ({"config": account("max_file: 2MB")}, "resource limits exceeded for account (10002)"),
    ],
    ids=["server", "account"],
)
async def test_store_takes_what_it_said_was_free_and_a_purge_gives_it_back(server, connect, options, reason):
    node = server(**options)
    broker = await connect(node.urls)
    log, other = broker.stream(LOG), broker.stream(OTHER)
    assert (await log.usage())[:2] == (0, pytest.approx(2 * MB, rel=0.002))
    for _ in range(10):
        await other.append("a", BLOCK)
    promised = await free(log)
    assert promised == pytest.approx(2 * MB - (await other.usage()).used, rel=0.002)

    count, refusal = await fill(log)
    assert count * len(BLOCK) == about(promised)
    assert reason in refusal
    assert await free(log) < len(BLOCK)

    await log.purge("a")
    assert await log.keys() == {"b": count // 2}
    assert await free(log) == about(promised / 2)
    assert (await fill(log))[0] == pytest.approx(count / 2, abs=1)
    assert reservations(node) == {"log": -1, "other": -1}


async def test_reservation_of_another_user_counts_once_however_much_of_it_is_used(
    server, connect, monkeypatch
):
    monkeypatch.setattr(space, "_SURVEY_SECONDS", 0)
    node = server(max_file_store=4 * MB)
    broker = await connect(node.urls)
    log, theirs = broker.stream(LOG), broker.stream(OTHER)
    assert await free(log) == about(4 * MB)
    for _ in range(20):
        await theirs.append("a", BLOCK)
    config = node.streams()["fleetfire-stream-other"]["config"] | {"max_bytes": 2 * MB}
    assert "config" in ask_jetstream(node.port, "STREAM.UPDATE.fleetfire-stream-other", config)

    async def is_half():
        return await free(log) == about(2 * MB)

    await eventually(is_half)


async def test_space_that_another_account_took_shows_at_a_refusal_and_comes_back(server, connect):
    node = server(max_file_store=2 * MB, config=account())
    log = (await connect(node.urls)).stream(LOG)
    theirs = (await connect([node.url.replace("//", "//other:p@")])).stream(LOG)
    for _ in range(10):
        await log.append("a", BLOCK)
    await fill(theirs, keys="a")
    assert (await fill(log))[0] == await free(log) == 0
    await log.remove(1)
    assert await free(log) == pytest.approx(len(BLOCK), rel=0.01)

    await theirs.purge("a")
    for _ in range(2):
        await log.append("a", BLOCK)
    assert await free(log) > MB


async def test_new_limit_is_seen_after_a_restart(server, connect):
    node = server(max_file_store=2 * MB)
    log = (await connect(node.urls)).stream(LOG)
    assert await free(log) == about(2 * MB)
    node.jetstream["max_file_store"] = 8 * MB
    node.restart()
    assert await eventually(lambda: free(log), ignoring=Unavailable) == about(8 * MB)


async def test_usage_costs_two_requests(server, connect):
    node = server()
    log = (await connect(node.urls)).stream(LOG)
    await log.usage()
    before = node.monitor("/jsz")["api"]["total"]
    await log.usage()
    assert node.monitor("/jsz")["api"]["total"] == before + 2


async def test_space_is_back_as_soon_as_another_user_deletes_its_stream(tmp_path, connect, monkeypatch):
    monkeypatch.setattr(space, "_SURVEY_SECONDS", 3600)
    with NatsCluster(directory=tmp_path, config=account("max_file: 6MB")) as cluster:
        async with await nats.connect(cluster.urls) as other_user:
            assert await filling.fill(other_user.jetstream())
            log = (await connect(cluster.urls, replicas=3)).stream(LOG)
            assert await free(log) < MB
            await other_user.jetstream().delete_stream(filling.STREAM)

        async def is_empty():
            return await free(log) == about(0.95 * 2 * MB)

        await eventually(is_empty)


@pytest.mark.parametrize("version", ["2.10", "2.15"])
async def test_cluster_is_stopped_short_of_the_limit_at_which_it_would_stall(tmp_path, connect, version):
    with NatsCluster(directory=tmp_path, version=version, max_file_store=4 * MB) as cluster:
        logs = await declared([(await connect([url], replicas=3)).stream(LOG) for url in cluster.urls])
        promised = await free(logs[0])
        assert promised == about(0.95 * 4 * MB)
        filled = await asyncio.gather(*(fill(log, bytes(10_000)) for log in logs))
        assert sum(count for count, _ in filled) * 10_000 == about(promised)
        assert not any("resource limits exceeded" in node.log for node in cluster.nodes)

        await logs[0].purge("a")
        await eventually(lambda: logs[1].append("a", BLOCK), ignoring=NoSpace)
        config = cluster.leader("fleetfire-stream-log").streams()["fleetfire-stream-log"]["config"]
        assert (config["max_bytes"], config.get("placement")) == (-1, None)


@pytest.mark.parametrize("tiered", [False, True], ids=["plain", "tiered"])
async def test_reservations_allow_for_replicas(tmp_path, connect, tiered):
    limits = {"disk_storage": (4 if tiered else 12) * MB, "max_bytes_required": True}
    config, credentials = identities.account(tier="R3" if tiered else None, **limits)
    (path := tmp_path / "user.creds").write_text(credentials)
    cluster = NatsCluster(directory=tmp_path, config=config)
    for node in cluster.nodes:
        node.start(wait=False)
    try:
        broker = await connect(cluster.urls, replicas=3, access=NatsAccess(credentials_file=path))
        log = broker.stream(StreamSpec("log", share=0.9))
        assert await eventually(lambda: free(log), ignoring=Unavailable) == about(3.6 * MB)
        assert (await fill(log))[0] * len(BLOCK) == about(3.6 * MB)
    finally:
        cluster.kill()


@pytest.mark.parametrize(
    ("limits", "max_bytes", "sizes"),
    [
        ("max_file: 4000000", None, (2_000_000, 40_000)),
        ("max_file: 4000000", 1_000_000, (500_000, 10_000)),
        ("max_file: 4000000", 9_000_000, (2_000_000, 40_000)),
        ("max_file: 4000000, disk_max_stream_bytes: 50000", None, (50_000, 40_000)),
    ],
)
async def test_each_stream_reserves_its_share(tmp_path, connect, limits, max_bytes, sizes):
    with NatsNode(
        directory=tmp_path, version="2.15", config=account(f"max_bytes_required: true, {limits}")
    ) as node:
        broker = await connect(node.urls, max_bytes=max_bytes)
        assert await free(broker.stream(LOG)) == sizes[0]
        await broker.queue(QueueSpec("jobs", 600)).put("a", b"")
        assert reservations(node) == dict(zip(["log", "jobs"], sizes, strict=True))


async def test_full_stream_or_queue_refuses_and_drops_nothing(server, connect):
    node = server(config=account("max_bytes_required: true"))
    broker = await connect(node.urls, max_bytes=100_000)
    log, jobs = broker.stream(LOG), broker.queue(QueueSpec("jobs", 600))
    count = (await fill(log, bytes(1000)))[0] + (await fill(log, b"."))[0]
    assert await log.size() == count > 40
    await log.remove(1)
    await log.append("a", b".")

    puts = await asyncio.gather(
        *(jobs.put(f"job{number}", b"") for number in range(50)), return_exceptions=True
    )
    assert 0 < puts.count(None) == 50 - sum(isinstance(outcome, NoSpace) for outcome in puts) < 50
    assert await jobs.size() == puts.count(None)


async def test_reservation_follows_the_setting_alone_and_never_loses_entries(server, connect):
    node = server(max_file_store=4 * MB, config=account("max_bytes_required: true"))

    async def size_after_a_start(max_bytes):
        assert await (await connect(node.urls, max_bytes=max_bytes)).stream(LOG).size() == 8
        return reservations(node)["log"]

    with pytest.raises(Misconfigured, match=r"^This NATS account .* set FLEETFIRE_STORE_MAX_MB .*\.$"):
        await connect(node.urls)
    first = (await connect(node.urls, max_bytes=4 * MB)).stream(LOG)
    for _ in range(8):
        await first.append("a", BLOCK)
    assert await size_after_a_start(None) == 2 * MB
    assert await size_after_a_start(2 * MB) == MB
    assert await first.size() == 8
    with capture_logs() as logs:
        assert await size_after_a_start(MB // 2) == await size_after_a_start(100 * MB) == MB
    assert [line["event"] for line in logs].count("stream keeps its size") == 2

    with pytest.raises(NoSpace, match="insufficient storage"):
        await (await connect(node.urls, max_bytes=100 * MB)).stream(OTHER).append("a", b"")


async def test_streams_get_a_reservation_when_their_account_comes_to_require_one(server, connect):
    node = server(config=account("max_file: 4MB"))
    await (await connect(node.urls)).stream(LOG).append("a", b"kept")
    node.config = account("max_file: 4MB, max_bytes_required: true")
    node.reload()
    assert await (await connect(node.urls)).stream(LOG).last("a") == (1, "a", b"kept")
    # A server does not load a stream that lacks what its account requires.
    node.restart()
    assert reservations(node) == {"log": 2 * MB}
