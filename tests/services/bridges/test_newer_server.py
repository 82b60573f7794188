"""Bridges that are older than their server."""

import asyncio

import pytest
from structlog.testing import capture_logs

from devtools import eventually
from fleetfire import ClientError, Server
from fleetfire.server.tasks import Tasks
from fleetfire_bridges.line.room import SharedRoom
from fleetfire_bridges.udp.service import UdpBridge
from fleetfire_bridges.xl.room import XlRoom
from fleetfire_cli.network import listen
from tests.lib.client.newer_server import UPDATE, NewerServer, with_new_reasons, with_wind
from tests.services.bridges.running import bridge_on
from tests.services.bridges.udp.console import Console, pair


async def test_line_leaves_a_room_with_unknown_rules(url, tally):
    async with NewerServer(url, with_wind) as newer, Server(newer.url) as server:
        with pytest.raises(ClientError, match=UPDATE):
            await SharedRoom(server, 600, Tasks(), lambda: None).opened()
    assert tally("rooms_closed_total", reason="left") == 1


async def test_xl_leaves_a_room_with_unknown_rules(url, tally):
    async with NewerServer(url, with_wind) as newer, Server(newer.url) as server:
        with pytest.raises(ClientError, match=UPDATE):
            await XlRoom.open(server, {}, pilot="Pilot", peer="Peer")
    assert tally("rooms_closed_total", reason="left") == 1


async def test_xl_follows_its_room_to_an_unknown_ending(url):
    async with NewerServer(url, with_new_reasons) as newer, Server(newer.url) as server:
        room = await XlRoom.open(server, {}, pilot="Pilot", peer="Peer")
        await asyncio.gather(room.follow(), room.close("Goodbye", forfeit=True))
    assert room.table.round.result.reason == "fog_bank"


async def test_udp_names_the_winner_of_an_unknown_ending(url):
    async with (
        NewerServer(url, with_new_reasons) as newer,
        bridge_on(UdpBridge, listen("127.0.0.1", 0, datagrams=True), newer.url) as port,
    ):
        consoles = Console(port), Console(port)
        with consoles[0].socket, consoles[1].socket:
            a, b = await pair(*consoles)
            a.say("end_you_won")
            await b.expect("winner")


async def test_udp_leaves_a_room_with_unknown_rules_and_logs_why(url, tally):
    async with (
        NewerServer(url, with_wind) as newer,
        bridge_on(UdpBridge, listen("127.0.0.1", 0, datagrams=True), newer.url, udp_ai="easy") as port,
    ):
        console = Console(port)
        with console.socket, capture_logs() as logs:
            await console.connect()
            await eventually(lambda: any(UPDATE in entry.get("reason", "") for entry in logs))
    assert tally("rooms_closed_total", reason="left") == 1
