import pytest

from fleetfire_cli.assembly import local_server
from tests.lib.client.playing import settings
from tests.services.bridges.running import Tally


@pytest.fixture
async def url():
    async with local_server(settings()) as address:
        yield address


@pytest.fixture
def tally():
    return Tally()
