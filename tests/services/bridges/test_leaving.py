"""A game that never begins must not keep a room: the server lets a bridge hold only so many."""

import asyncio

import pytest

from fleetfire import Refused, Server
from fleetfire.server.tasks import Tasks
from fleetfire_bridges.line.room import SharedRoom
from fleetfire_bridges.xl.room import XlRoom
from fleetfire_cli.assembly import local_server
from tests.lib.client.playing import settings


@pytest.fixture
async def server():
    async with local_server(settings(max_rooms=1)) as url, Server(url) as client:
        yield client


async def test_xl_leaves_a_room_whose_second_seat_is_refused(server):
    async def refuse(*_, **__):
        raise Refused("Slow down.", "rate-limited")

    server.join = refuse
    with pytest.raises(Refused, match="Slow down"):
        await XlRoom.open(server, {}, pilot="Pilot", peer="Peer")

    assert (await server.create()).seat == "host"


async def test_line_leaves_a_room_that_is_given_up_while_it_opens(server):
    create, has_left = server.create, asyncio.Event()

    async def create_too_late(*arguments, **options):
        ticket = await create(*arguments, **options)
        room.leave()
        await asyncio.sleep(0)
        return ticket

    server.create = create_too_late
    room = SharedRoom(server, 600, Tasks(), has_left.set)
    await asyncio.wait_for(has_left.wait(), 30)

    assert (await create()).seat == "host"
