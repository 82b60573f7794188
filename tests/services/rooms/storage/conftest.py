import pytest

from fleetfire.server.broker.memory import MemoryBroker
from tests.services.rooms.storage.replica import Replica


@pytest.fixture
async def broker():
    return MemoryBroker()


@pytest.fixture
async def replica(broker):
    """It has opened a room, in which three events have happened."""
    replica = Replica(broker)
    await replica.open()
    return replica
