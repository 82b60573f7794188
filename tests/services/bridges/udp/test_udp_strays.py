"""Datagrams that are no part of a game. Every flood here is a fixed number of them, on loopback."""

import asyncio
import socket
import sys
import time
import tracemalloc

import pytest

from fleetfire_bridges.udp import wire
from fleetfire_bridges.udp.service import REPLIES_PER_SECOND
from fleetfire_cli.network import PortBusy, listen
from tests.services.bridges.udp.console import FLEET, Console, pair, trade

INVALID = "ERROR, Invalid message"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="It relies on how Linux delivers datagrams.")


def drain(client):
    heard = []
    try:
        while True:
            heard.append(client.socket.recv(1024).decode())
    except BlockingIOError:
        return heard


@pytest.mark.parametrize(
    "datagram",
    [
        b"",
        b"\xff\xfe",
        b"CONNECT",
        b"connect" + b" " * 1018,
        b"shoots (5,10);" + b"x" * 1011,
        b"shoots (2+3,10);a;b",
        b"shoots (5,-1);a;b",
        b"shoots (5,99);a;b",
        "shoots (\u0665,1);a;b".encode(),
        b"result;1==1;from;a;coord;(5,10)",
        b"result;True;from;a;coord;[int('5'), 10]",
    ],
)
def test_anything_else_is_no_message(datagram):
    assert wire.parse(datagram) is None


def test_datagram_may_fill_its_limit():
    assert wire.parse(b"shoots (5,10);" + b"x" * 1010) == wire.Shot("J5")


async def test_stray_sender_cannot_play_for_anyone(console):
    a, b = await pair(console(), console())
    stray = console()
    stray.address, stray.room = a.address, a.room
    stray.shoot((1, 1))
    a.shoot((5, 5))
    await b.expect(f"check['5', '5'];{b.room}")
    stray.address = b.address
    stray.answer((5, 5))
    for text in (INVALID, "end", "end_you_won", "connect" + " " * 2000):
        stray.say(text)
    await stray.expect(*[INVALID] * 5)

    b.answer((5, 5))
    await a.expect(f"update;['5', ' 5'];False;{a.room}", "wait")
    await b.expect("shoot")
    assert drain(stray) == []


@linux_only
async def test_flood_that_overflows_the_port_costs_a_game_nothing(console):
    a, b = await pair(console(), console())
    flooder, began = console(), time.monotonic()
    port_holds = 2 * flooder.socket.getsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF) // 1000

    for cell in FLEET[:3]:
        # The bridge shares this loop, so it reads none of these before the shot has been sent too.
        for size in [1000] * port_holds + [1] * 10:
            flooder.say(b"x" * size)
        await trade(a, b, cell)

    assert 0 < len(drain(flooder)) <= REPLIES_PER_SECOND * (int(time.monotonic() - began) + 2)


async def test_senders_that_are_turned_away_leave_nothing_behind(start_bridge, tally):
    console = await start_bridge(bridge_max_games=1)
    a, b = await pair(console(), console())
    port = a.socket.getpeername()[1]

    async def flood(senders):
        refused = tally("bridge_messages_total", bridge="udp", outcome="refused")
        for sent in range(1, senders + 1):
            stray = Console(port)
            with stray.socket:
                stray.say(f"shoots (1,1);{stray.address};{a.room}")
                stray.say("connect")
            if sent % 10 == 0:
                await asyncio.sleep(0)
        await tally.reaches(refused + senders, "bridge_messages_total", bridge="udp", outcome="refused")

    tracemalloc.start()
    try:
        await flood(1000)
        held = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, "*/fleetfire_bridges/*")])
    finally:
        tracemalloc.stop()
    assert len(held.traces) < 100
    await trade(a, b, (1, 1))


@linux_only
async def test_one_address_cannot_take_every_place(start_bridge, tally):
    console = await start_bridge(bridge_max_games_per_address=1)
    a, _ = await pair(console(source="127.0.0.2"), console(source="127.0.0.2"))
    third = console(source="127.0.0.2")
    third.say("connect")
    await third.expect("ERROR, Server is full")
    await pair(console(), console())

    a.say("end")
    await tally.reaches(1, "bridge_games", bridge="udp")
    await third.connect()


async def test_second_bridge_finds_the_port_busy(console):
    player = await console().connect()
    with pytest.raises(PortBusy):
        listen("127.0.0.1", player.socket.getpeername()[1], datagrams=True)
