"""The bridges as an operator runs them: processes, with the product's own limits."""

import asyncio
import json
from contextlib import ExitStack

from websockets.asyncio.client import connect

from devtools import Fleetfire, eventually, free_port
from fleetfire_cli.roles import BRIDGE_PORTS, OPS_PORTS
from tests.cli.test_commands import refusal
from tests.services.bridges.line.page import SocketPage
from tests.services.bridges.udp.console import Console, pair, trade


def test_every_bridge_has_ports_of_its_own():
    assert BRIDGE_PORTS == {"udp": 5001, "xl": 8077, "line": 8081}
    ops_ports = [port for command, port in OPS_PORTS.items() if command != "serve"]
    assert len(set(ops_ports)) == len(ops_ports)


def test_missing_server_and_unknown_level_are_one_line_each():
    assert refusal("bridge", "line").startswith("This command needs --server")
    assert refusal("bridge", "udp", "--ai", "brutal").startswith("--ai should be 'easy', 'medium'")


async def test_bridges_wait_for_their_server_and_end_their_games_when_stopped(tmp_path):
    server = Fleetfire("serve", directory=tmp_path)
    # Nothing listens there, and a bridge does not care.
    settings = {"NATS": f"127.0.0.1:{free_port()}"}
    udp, line = bridges = [
        Fleetfire(f"bridge {name}", server=server.url, settings=settings, directory=tmp_path)
        for name in ("udp", "line")
    ]
    with ExitStack() as stack:
        for bridge in bridges:
            stack.callback(bridge.start(wait=False).kill)
        await eventually(lambda: all("the server is out of reach" in bridge.log for bridge in bridges))
        assert [(bridge.alive, bridge.ready) for bridge in bridges] == [(True, False)] * 2
        stack.enter_context(server)
        await eventually(lambda: udp.ready and line.ready)

        a, b = await pair(Console(udp.port), Console(udp.port))
        stack.enter_context(a.socket)
        stack.enter_context(b.socket)
        await trade(a, b, (1, 1))
        async with connect(line.ws_url, proxy=None) as socket:
            assert (await SocketPage(socket).verdicts((0, 0), (1, 1)))[-1] == "VALID_END_NODE"
            for name, bridge in [("udp", udp), ("line", line)]:
                assert f'fleetfire_ready{{component="{name}"}} 1.0' in bridge.metrics()
                assert f'fleetfire_bridge_games{{bridge="{name}"}} 1.0' in bridge.metrics()
            await asyncio.gather(*(asyncio.to_thread(bridge.stop) for bridge in bridges))
            await socket.wait_closed()

        assert socket.close_code == 1012
        await a.expect("end")
        await b.expect("end")
        assert 'fleetfire_rooms_closed_total{reason="left"} 2.0' in server.metrics()
        entries = [json.loads(entry) for entry in udp.log.splitlines()]
        assert entries[0]["url"] == f"udp://127.0.0.1:{udp.port}"
        assert [entry["room"] for entry in entries if entry["event"] == "game bridged"] == [a.room]
        assert all("Traceback" not in bridge.log for bridge in bridges)
