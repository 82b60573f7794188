"""The client bears what it does not know, and never plays by rules that it only partly understands."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from fleetfire import ClientError, Player, Refused, Server
from tests.lib.client.newer_server import (
    UPDATE,
    NewerServer,
    with_a_feature,
    with_a_new_action,
    with_new_reasons,
    with_wind,
)
from tests.lib.client.playing import HASTY, SMALL, until


@pytest.fixture
async def newer(url):
    """Returns a client of the server, as it is with some changes."""
    async with AsyncExitStack() as stack, asyncio.timeout(60):

        async def start(*changes):
            proxy = await stack.enter_async_context(NewerServer(url, *changes))
            return await stack.enter_async_context(Server(proxy.url, timing=HASTY))

        yield start


def replacing(name, old, new):
    def change(fields):
        if fields.get(name) == old:
            fields[name] = new

    return change


def with_a_ship_that_dives(fields):
    if "shape" in fields:
        fields["dives"] = True


def with_no_size(fields):
    fields.pop("size", None)


async def test_a_game_is_played_through_an_unknown_event_ending_and_closing(newer):
    server = await newer(with_new_reasons, replacing("type", "JOINED", "BOARDED"))
    ticket = await server.create(rules=SMALL, ai="easy", verified=True)
    async with server.connect(ticket) as seat:
        table = await Player(seat, "easy").play()
        await seat.leave()
        assert (table.round.result.reason, (await until(seat, "CLOSED")).reason) == ("fog_bank", "fog_bank")
    events = await server.replay(ticket)
    assert ([event.type for event in events].count("BOARDED"), events[-1].reason) == (2, "fog_bank")


async def test_an_unknown_action_stops_only_the_seat_that_is_asked_for_it(newer, server):
    client = await newer(with_a_new_action("guest"))
    async with client.connect(await client.create(rules=SMALL, ai="easy")) as seat:
        assert (await Player(seat, "easy").play()).round.result.reason == "sunk"

    client = await newer(with_a_new_action("host"))
    async with client.connect(await client.create(rules=SMALL, ai="easy")) as seat:
        with pytest.raises(ClientError, match=f"asks for a move that {UPDATE}"):
            await Player(seat, "easy").play()


async def test_an_unknown_phase_or_error_code_is_passed_on(newer):
    server = await newer(replacing("phase", "waiting", "asleep"), replacing("code", "CONFLICT", "BECALMED"))
    ticket = await server.create()
    assert (await server.look_up(ticket.room_code)).phase == "asleep"
    async with server.connect(ticket) as seat:
        with pytest.raises(Refused) as refusal:
            await seat.fire("A1")
    assert refusal.value.code == "BECALMED"


@pytest.mark.parametrize(
    ("game", "change"),
    [
        ("classic", with_wind),
        ("line", with_wind),
        ("classic", with_a_feature),
        ("classic", with_a_ship_that_dives),
        ("classic", with_no_size),
        # On a sea this small, what is left of the rules would pass for those of `line`.
        ("classic", replacing("again", "never", "always")),
        ("line", replacing("game", "line", "hex")),
    ],
)
async def test_rules_that_are_not_wholly_understood_are_never_played(newer, game, change):
    server = await newer(change)
    ticket = await server.create(game, rules=SMALL if game == "classic" else None)
    for request in (server.look_up(ticket.room_code), server.replay(ticket)):
        with pytest.raises(ClientError, match=UPDATE):
            await request
    async with server.connect(ticket) as seat:
        for _ in range(2):
            with pytest.raises(ClientError, match=UPDATE):
                await Player(seat).play()
        # Nothing came between STARTED and this, so nothing was played.
        assert (await seat.leave()).n == 4
    assert not {game, "hex"} & {listed.game for listed in await server.games()}


async def test_the_list_keeps_the_games_that_can_be_played(newer):
    def add_games(fields):
        if games := fields.get("games"):
            games += [{"game": "chess"}, games[0] | {"game": "harbour", "requires": [], "stars": 5}]

    listed = [info.game for info in await (await newer(add_games)).games()]
    assert listed == [*(info.game for info in await (await newer()).games()), "harbour"]
