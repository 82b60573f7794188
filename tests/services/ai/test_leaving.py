"""In a relaxed room the AI leaves while its person is away."""

import asyncio

from devtools import eventually
from fleetfire.client import dialling
from fleetfire_ai import player
from tests.lib.client.playing import until
from tests.lib.client.proxy import Proxy


async def test_ai_that_left_through_a_dead_link_is_summoned_though_it_seems_to_be_there(harbour, monkeypatch):
    monkeypatch.setattr(player, "LINGER_SECONDS", 1)
    monkeypatch.setattr(dialling, "_CLOSE_SECONDS", 0)

    async def has_no_job():
        return await harbour.jobs.size() == 0

    async with asyncio.timeout(30), Proxy(harbour.server.url) as proxy:
        await harbour.start_ai(proxy.url)
        ticket = await harbour.server.create(ai="easy", pace="relaxed")
        async with harbour.server.connect(ticket) as seat:
            await until(seat, "READIED", seat="guest")
            proxy.mute("up")
        await eventually(has_no_job)

        welcomes = proxy.from_server.count(b"WELCOME")
        async with harbour.server.connect(ticket):
            await eventually(lambda: proxy.from_server.count(b"WELCOME") > welcomes)
