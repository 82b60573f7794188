import pytest
from structlog.testing import capture_logs

from devtools import NatsCluster, NatsNode, eventually
from devtools.probes import ask_jetstream
from fleetfire.server.broker import Conflict, StreamSpec
from fleetfire.server.broker.nats import api, declaration
from tests.lib.server.broker.races import tally
from tests.lib.server.broker.test_nats_cluster import declared
from tests.lib.server.broker.test_nats_names import use_everything


@pytest.mark.parametrize(
    ("version", "faults"), [("2.9", ["counts purged rooms"]), ("2.10", ["come to disagree"]), ("2.15", [])]
)
async def test_each_version_works_and_an_old_one_is_warned_of_once(tmp_path, connect, version, faults):
    with NatsNode(directory=tmp_path, version=version) as node, capture_logs() as logs:
        broker = await connect(node.urls)
        node.restart()
        await eventually(lambda: broker.generation == 1)
        assert await use_everything(broker, b"x") == ([b"x"], b"x", b"x")
    warnings = [line["reason"] for line in logs if line["event"] == "old NATS"]
    for warning, fault in zip(warnings, faults, strict=True):
        assert warning.startswith(f"NATS {version}.")
        assert fault in warning


async def test_oldest_cluster_that_is_allowed_has_one_winner_for_each_race(tmp_path, connect):
    with NatsCluster(directory=tmp_path, version="2.10") as cluster:
        brokers = [await connect([url], replicas=3) for url in cluster.urls]
        logs, last = await declared([broker.stream(StreamSpec("log")) for broker in brokers]), 0
        for _ in range(50):
            assert await tally(log.append("a", b"", after=last) for log in logs) == {"stored": 1, Conflict: 2}
            last = (await logs[0].last("a")).seq


async def test_loser_of_a_race_to_create_a_stream_uses_it_though_told_of_an_overlap(
    nats_node, connect, monkeypatch
):
    async def losing(socket, method, body=None):
        reply = await api.call(socket, method, body)
        if method.startswith("STREAM.CREATE"):
            raise api.JetStreamError(api.SUBJECTS_OVERLAP, "subjects overlap with an existing stream")
        return reply

    monkeypatch.setattr(declaration, "call", losing)
    assert await (await connect(nats_node.urls)).stream(StreamSpec("log")).append("a", b"") == 1


async def test_overlap_with_another_users_stream_is_named(nats_node, connect):
    theirs = {"name": "theirs", "subjects": ["fleetfire.stream.log.*"]}
    assert "config" in ask_jetstream(nats_node.port, "STREAM.CREATE.theirs", theirs)
    with pytest.raises(api.JetStreamError, match="subjects overlap"):
        await (await connect(nats_node.urls)).stream(StreamSpec("log")).size()
