from contextlib import AsyncExitStack

import pytest

from fleetfire_bridges.udp.service import UdpBridge
from fleetfire_cli.network import listen
from tests.services.bridges.running import bridge_on
from tests.services.bridges.udp.console import Console


@pytest.fixture
async def start_bridge(url):
    """Starts a bridge, and returns a function that makes its clients."""
    async with AsyncExitStack() as stack:

        async def start(*, listener=None, server=url, **changes):
            listener = listener or listen("127.0.0.1", 0, datagrams=True)
            port = await stack.enter_async_context(bridge_on(UdpBridge, listener, server, **changes))

            def console(**addresses):
                client = Console(port, **addresses)
                stack.enter_context(client.socket)
                return client

            return console

        yield start


@pytest.fixture
async def console(start_bridge):
    return await start_bridge()
