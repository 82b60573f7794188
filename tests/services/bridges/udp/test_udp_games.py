import socket
import sys
from random import Random

import pytest

from devtools import eventually
from fleetfire import Fire, Ready, Server
from fleetfire.games.naval.placement import random_fleet
from fleetfire.games.naval.presets import STREAK
from fleetfire_ai.player import AiPlayer
from fleetfire_bridges.udp import seat
from fleetfire_cli.assembly import local_server
from tests.lib.client.playing import settings, until
from tests.lib.client.proxy import Proxy
from tests.services.bridges.udp.console import FLEET, SEA, WATER, pair, trade

pytestmark = pytest.mark.slow

INVALID = "ERROR, Invalid message"


async def test_whole_game_and_then_a_rematch_that_ends_in_surrender(console, tally, monkeypatch):
    monkeypatch.setattr(seat, "ADMISSION_SECONDS", 600)
    a, b = await pair(console(), console())
    await trade(a, b, (5, 10))
    await trade(b, a, (2, 1))
    await trade(b, a, (2, 8))
    for cell in FLEET:
        await trade(a, b, cell)
    await a.has_heard_all()
    b.say("end_you_won")
    await a.expect("winner")
    await b.has_heard_all()

    c, d = await pair(console(), console())
    assert c.room != a.room
    await trade(c, d, (3, 2))
    c.say("end_you_won")
    await d.expect("winner")
    await c.has_heard_all()

    await tally.reaches(2, "rooms_closed_total", reason="left")
    await tally.reaches(0, "bridge_games", bridge="udp")
    assert tally("games_finished_total", game="streak", ending="sunk") == 1
    assert tally("games_finished_total", game="streak", ending="resigned") == 1


async def test_game_is_a_streak_room_with_the_clients_rules(console, url):
    a, _ = await pair(console(), console())
    async with Server(url) as server:
        room = await server.look_up(a.room)
    assert (room.game, room.phase) == ("streak", "playing")
    assert (room.rules.touching, room.rules.announce, room.rules.first) == (True, "hit", "random")


async def test_winner_is_told_though_the_losers_last_datagram_is_lost(console, monkeypatch):
    monkeypatch.setattr(seat, "ADMISSION_SECONDS", 0.01)
    a, b = await pair(console(), console())
    for cell in FLEET:
        await trade(a, b, cell)
    await a.expect("winner")


async def test_defeat_admitted_together_with_the_last_hit_still_counts_as_sunk(console, tally):
    a, b = await pair(console(), console())
    for cell in FLEET[:-1]:
        await trade(a, b, cell)
    a.shoot(FLEET[-1])
    await b.hear()
    b.answer(FLEET[-1])
    b.say("end_you_won")
    await a.expect(f"update;['10', ' 2'];True;{a.room}", "shoot", "winner")
    assert tally("games_finished_total", game="streak", ending="sunk") == 1


async def test_end_is_forwarded_and_the_same_port_can_play_again_at_once(console):
    a, b = await pair(console(), console())
    b.say("end")
    await b.connect()
    await a.expect("end")
    await a.connect()
    assert await a.start() != await b.start()


async def test_players_are_paired_in_order_and_never_with_themselves_or_one_who_left(console):
    gone = await console().connect()
    gone.say("end")
    await gone.has_heard_all()
    first = await console().connect()
    await first.connect()
    players = [first] + [await console().connect() for _ in range(3)]
    for player in players:
        await player.start()
    assert players[0].room == players[1].room != players[2].room == players[3].room


async def test_other_spellings_are_accepted_and_the_claimed_address_and_room_ignored(console):
    a, b = await pair(console(), console())
    a.say("shoot (5,10);('203.0.113.9', 1);ELSEWHERE\n")
    await b.expect(f"check['5', '10'];{b.room}")
    b.say(f"result;False;from;{a.address};coord;(5,10)")
    await a.expect(f"update;['5', ' 10'];False;{a.room}", "wait")


async def test_repeated_and_misplaced_datagrams_never_cause_a_second_check_or_shoot(console):
    a, b = await pair(console(), console())
    await trade(a, b, (1, 1))
    for cell in [(1, 1), (11, 1), (1, 11), (0, 1)]:
        a.shoot(cell)
    b.shoot((3, 3))
    await a.expect(*[INVALID] * 4)
    await b.expect(INVALID)

    a.shoot((4, 4))
    await b.expect(f"check['4', '4'];{b.room}")
    a.shoot((4, 4))
    a.answer((4, 4))
    b.answer((1, 1))
    await a.expect(INVALID, INVALID)
    await b.expect(INVALID)

    b.answer((4, 4))
    await a.expect(f"update;['4', ' 4'];False;{a.room}", "wait")
    await b.expect("shoot")
    await trade(b, a, (3, 3))


async def test_lone_player_meets_the_ai(start_bridge, tally):
    console = await start_bridge(udp_ai="easy")
    player = await console().connect()
    outcome = await player.play(SEA)
    assert outcome == ("lost" if player.hits_taken == len(FLEET) else "won")
    await tally.reaches(1, "rooms_closed_total", reason="left")
    assert tally("games_finished_total", game="streak", ending="sunk") == 1


async def test_player_whom_the_ai_sinks_has_the_last_word(start_bridge, tally, monkeypatch):
    async def in_reading_order(ai):
        return Fire(cells=ai.table.view.unused[:1])

    monkeypatch.setattr(AiPlayer, "move", in_reading_order)
    monkeypatch.setattr(seat, "ADMISSION_SECONDS", 600)
    console = await start_bridge(udp_ai="hard")
    player = await console().connect()
    assert await player.play(SEA) == "lost"
    await tally.reaches(1, "rooms_closed_total", reason="left")
    await player.has_heard_all()


async def test_game_goes_on_with_no_datagram_repeated_after_sockets_to_the_server_are_lost(
    start_bridge, url, tally
):
    async with Proxy(url) as proxy:
        console = await start_bridge(server=proxy.url)
        a, b = await pair(console(), console())
        a.shoot(WATER[0])
        await b.hear()
        proxy.drop()
        b.answer(WATER[0])
        await a.expect(f"update;['1', ' 3'];False;{a.room}", "wait")
        await b.expect("shoot")
        await trade(b, a, FLEET[0])
        a.say("end")
        await tally.reaches(0, "bridge_games", bridge="udp")


async def test_player_who_sinks_the_ai_is_told_so(start_bridge, monkeypatch):
    fleet = random_fleet(STREAK, Random(1))

    async def known_fleet(_ai):
        return fleet

    async def into_the_water(ai):
        return Fire(cells=ai.table.view.unused[-1:])

    monkeypatch.setattr(AiPlayer, "place", known_fleet)
    monkeypatch.setattr(AiPlayer, "move", into_the_water)
    console = await start_bridge(udp_ai="hard")
    player = await console().connect()
    # A cell's number is its column, and its letter its row.
    ships = [(int(cell[1:]), ord(cell[0]) - ord("A") + 1) for ship in fleet for cell in ship.cells]
    assert await player.play(ships) == "won"


async def test_silent_players_expire(start_bridge, tally):
    console = await start_bridge(bridge_idle_seconds=1)
    a, b = await pair(console(), console())
    lone = await console().connect()
    await lone.expect("end")
    await a.expect("end")
    await b.expect("winner")
    await tally.reaches(0, "bridge_games", bridge="udp")
    assert tally("games_finished_total", game="streak", ending="timed_out") == 1


async def test_check_waits_for_ships_to_be_placed_however_hasty_the_server_is(start_bridge, tally):
    async with local_server(settings(read_timeout_seconds=0.01)) as url, Server(url) as server:
        console = await start_bridge(server=url)
        a, b = await pair(console(), console())
        a.shoot(WATER[0])
        await b.hear()

        # Meanwhile a room that has the server's own limit runs out of time.
        ticket = await server.create()
        async with (
            server.connect(ticket) as host,
            server.connect(await server.join(ticket.room_code)) as guest,
        ):
            await host.send(Ready())
            await guest.send(Ready())
            await host.fire("A1")
            await until(host, "FINISHED", reason="timed_out")

        b.answer(WATER[0])
        await b.expect("shoot")
        b.say("end")
        await eventually(lambda: tally("rooms_closed_total", reason="left"))


async def test_pair_waits_for_a_room_while_the_server_is_full(start_bridge, tally):
    async with local_server(settings(max_rooms=1)) as url:
        console = await start_bridge(server=url)
        a, _ = await pair(console(), console())
        c, d = await console().connect(), await console().connect()
        await eventually(lambda: tally("refusals_total", limit="rooms"))
        a.say("end")
        assert await c.start() != await d.start()
        c.say("end")
        await d.expect("end")
        await tally.reaches(0, "bridge_games", bridge="udp")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has all of 127.0.0.0/8.")
@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_INET6])
async def test_replies_come_from_the_address_that_was_sent_to(start_bridge, family):
    listener = socket.socket(family, socket.SOCK_DGRAM)
    # Every address, but of loopback alone.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
    listener.bind(("", 0))
    console = await start_bridge(listener=listener)
    a, b = await pair(console(host="127.0.0.2"), console(host="127.0.0.3"))
    await trade(a, b, (1, 1))
    await console(host="127.0.0.4").has_heard_all()
