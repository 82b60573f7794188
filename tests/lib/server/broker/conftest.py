import uuid

import pytest

from devtools import NatsCluster, NatsNode
from fleetfire.server.broker import QueueSpec, StreamSpec
from fleetfire.server.broker.embedded import EmbeddedBroker
from fleetfire.server.broker.nats import NatsBroker


@pytest.fixture(scope="session")
def shared_node(tmp_path_factory):
    with NatsNode(directory=tmp_path_factory.mktemp("nats")) as node:
        yield node


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with NatsCluster(directory=tmp_path_factory.mktemp("nats")) as cluster:
        yield cluster


@pytest.fixture
async def connect():
    """Connects to NATS, and closes the connection after the test."""
    brokers = []

    async def connect(urls, **options):
        brokers.append(broker := NatsBroker(urls, **options))
        await broker.connect()
        return broker

    yield connect
    for broker in brokers:
        await broker.close()


@pytest.fixture
async def embed():
    """Opens an embedded broker, and closes it after the test."""
    brokers = []

    def embed(folder=None, **options):
        brokers.append(broker := EmbeddedBroker(folder, **options))
        return broker

    yield embed
    for broker in brokers:
        await broker.close()


@pytest.fixture(params=["memory", "disk", "nats"])
def join(request, connect, embed, tmp_path):
    """Gives the broker as one more replica sees it."""
    embedded = embed(tmp_path if request.param == "disk" else None)
    node = request.getfixturevalue("shared_node") if request.param == "nats" else None

    async def join():
        return await connect(node.urls) if node else embedded

    return join


@pytest.fixture
async def broker(join):
    return await join()


@pytest.fixture
def name():
    return uuid.uuid4().hex


@pytest.fixture
def stream(broker, name):
    """Makes handles on this test's stream."""
    return lambda **limits: broker.stream(StreamSpec(name, **limits))


@pytest.fixture
def queue(broker, name):
    """Makes handles on this test's queue."""
    return lambda lease_seconds=60: broker.queue(QueueSpec(name, lease_seconds))
