"""The server goes back to an older copy under a game of each bridge."""

import asyncio
from contextlib import closing

from websockets.asyncio.client import connect

from devtools import RAISED_LIMITS, Cluster, eventually
from fleetfire_bridges.line.service import LineBridge
from fleetfire_bridges.udp import wire
from fleetfire_bridges.udp.service import UdpBridge
from fleetfire_cli.network import listen
from tests.resilience.copies import restore, take_copy
from tests.services.bridges.line.page import SocketPage
from tests.services.bridges.running import bridge_on
from tests.services.bridges.udp.console import Console, pair, trade
from tests.services.bridges.xl.peers import Instance
from tests.services.bridges.xl.user import ALICE, Bridge

LOST = "the last moves were lost"


async def test_games_that_cannot_take_moves_back_end_and_say_why_where_they_can(tmp_path):
    with (
        Cluster(settings=RAISED_LIMITS, directory=tmp_path) as cluster,
        Bridge(cluster, "xl", *ALICE) as xl,
        closing(Instance(fires=False)) as peer,
    ):
        async with (
            bridge_on(LineBridge, listen("127.0.0.1", 0), cluster.url) as line_port,
            bridge_on(UdpBridge, listen("127.0.0.1", 0, datagrams=True), cluster.url) as udp_port,
            connect(f"ws://127.0.0.1:{line_port}/", origin="null", proxy=None) as socket,
        ):
            page, consoles = SocketPage(socket), (Console(udp_port), Console(udp_port))
            with consoles[0].socket, consoles[1].socket:
                await page.initialize()
                await page.verdicts((0, 0), (2, 2))
                first, second = await pair(*consoles)
                game_id = xl.challenge(peer)
                await asyncio.to_thread(take_copy, cluster)
                assert await page.verdicts((2, 2), (2, 1)) == ["VALID_START_NODE", "VALID_END_NODE"]
                await trade(first, second, (5, 10))
                assert xl.fire(game_id, "0x0").status_code == 200
                await asyncio.to_thread(restore, cluster)

                async def page_is_told():
                    return LOST in (await page.click(1, 1))["body"]["message"]

                await eventually(page_is_told)
                for console in consoles:
                    await console.expect(wire.END)
                assert LOST in xl.ending(game_id)["reason"]
