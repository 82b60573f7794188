import socket
from contextlib import AsyncExitStack

import pytest

from fleetfire import Server
from fleetfire.server.ai_jobs import AI_SEATS
from fleetfire.server.broker.embedded import EmbeddedBroker
from fleetfire_ai.fleets import AI_FLEETS
from fleetfire_ai.service import Ai
from fleetfire_cli.assembly import start_services
from fleetfire_gateway.service import Gateway
from fleetfire_rooms.service import Rooms
from tests.lib.client.playing import HASTY, settings


class Harbour:
    """A gateway and rooms in this process, with no AI until a test starts one."""

    def __init__(self, stack, broker, url):
        self._stack = stack
        self.broker = broker
        self.server = Server(url, timing=HASTY)
        self.jobs = broker.queue(AI_SEATS)
        self.fleets = broker.stream(AI_FLEETS)

    async def start_ai(self, url=None, **changes):
        ai = Ai(settings(**changes), self.broker, url or self.server.url)
        await start_services([ai], self._stack)
        return ai

    async def is_tidy(self):
        return await self.jobs.size() == 0 and await self.fleets.size() == 0


@pytest.fixture
async def harbour():
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        broker = EmbeddedBroker()
        harbour = Harbour(stack, broker, f"127.0.0.1:{listener.getsockname()[1]}")
        await start_services([Rooms(settings(), broker), Gateway(settings(), broker, listener)], stack)
        await stack.enter_async_context(harbour.server)
        yield harbour
