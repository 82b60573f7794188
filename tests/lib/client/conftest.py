import pytest

from fleetfire import Server
from fleetfire_cli.assembly import local_server
from tests.lib.client.playing import HASTY, settings
from tests.lib.client.proxy import Proxy


@pytest.fixture
async def url():
    async with local_server(settings()) as address:
        yield address


@pytest.fixture
async def server(url):
    async with Server(url, timing=HASTY) as client:
        yield client


@pytest.fixture
async def proxy(url):
    async with Proxy(url) as running:
        yield running


@pytest.fixture
async def distant(proxy):
    """The same server, through the proxy."""
    async with Server(proxy.url, timing=HASTY) as client:
        yield client
