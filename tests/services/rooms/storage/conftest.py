import pytest

from fleetfire.server.broker.embedded import EmbeddedBroker
from tests.services.rooms.storage.replica import Replica


@pytest.fixture
async def broker():
    return EmbeddedBroker()


@pytest.fixture
async def replica(broker):
    """It has opened a room, in which three events have happened."""
    replica = Replica(broker)
    await replica.open()
    return replica
