"""`fleetfire play` and `fleetfire bot` on a server of another release."""

import asyncio
from contextlib import closing

import pytest

from fleetfire import Ready, Refused, Server
from fleetfire_cli import game_plan
from fleetfire_cli.assembly import local_server
from tests.cli.bots.running import FLEETFIRE, IN_ORDER, SMALL_SEA, write
from tests.cli.play.terminal import Terminal, environment
from tests.lib.client.newer_server import UPDATE, NewerServer, with_a_new_action, with_new_reasons, with_wind
from tests.lib.client.playing import settings, until


@pytest.fixture
async def url():
    async with local_server(settings()) as address:
        yield address


@pytest.fixture
def bot(tmp_path):
    return ["bot", write(tmp_path, "mybot.py", IN_ORDER)]


async def run(*arguments, script=""):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(*FLEETFIRE, *arguments, env=environment(), **pipes)
    # The input stays open, so that only the server can end the game.
    process.stdin.write(script.encode())
    output, errors, status = await asyncio.gather(
        process.stdout.read(), process.stderr.read(), process.wait()
    )
    process.stdin.close()
    return status, output.decode(), errors.decode()


async def test_play_bears_an_unknown_action_ending_and_closing(url):
    async with NewerServer(url, with_new_reasons, with_a_new_action("host")) as newer, Server(url) as server:
        ticket = await server.create(name="Ann")
        async with server.connect(ticket) as host:
            playing = asyncio.create_task(
                run("play", ticket.room_code, "--server", newer.url, script="random\n")
            )
            await until(host, "READIED")
            await host.send(Ready())
            await host.leave()
            status, output, errors = await playing
    assert (status, errors) == (0, "")
    assert "You win! The game is over." in output
    assert output.endswith("The room has closed.\n")


async def test_play_takes_no_seat_under_unknown_rules(url):
    async with NewerServer(url, with_wind) as newer, Server(url) as server:
        code = (await server.create()).room_code
        status, _, errors = await run("play", code, "--server", newer.url)
        assert (await server.look_up(code)).free_seat
    assert (status, errors.count("\n"), UPDATE in errors) == (1, 1, True)


@pytest.mark.parametrize("change", [with_wind, with_a_new_action("host")], ids=["rule", "action"])
async def test_play_says_to_update_when_it_is_already_seated(url, change):
    async with NewerServer(url, change) as newer:
        status, _, errors = await run("play", "--ai", "easy", "--server", newer.url, script="random\na1\n")
    assert (status, errors.count("\n"), UPDATE in errors) == (1, 1, True)


async def test_play_opens_a_live_room_on_a_server_that_knows_no_pace(url, monkeypatch):
    told, plan = [], game_plan.GamePlan(url, None, "classic", None, False, None, None, None, relaxed=True)
    async with Server(url) as server:
        create = server.create

        async def as_released(*arguments, pace="live", **options):
            if pace != "live":
                raise Refused("pace: Extra inputs are not permitted", "bad-request")
            return await create(*arguments, **options)

        monkeypatch.setattr(server, "create", as_released)
        ticket = await game_plan.take_seat(server, plan, "k" * 22, told.append)
        assert (await server.look_up(ticket)).pace == "live"
    assert told == [
        "This server is too old for games that wait. This one is live: whoever stays away for long loses."
    ]


async def test_bot_names_an_unknown_ending(url, bot):
    async with NewerServer(url, with_new_reasons) as newer:
        status, output, errors = await run(*bot, "--ai", "easy", "--server", newer.url, *SMALL_SEA)
    assert (status, errors) == (0, "")
    assert output.endswith("shots (fog bank).\n")


async def test_bot_leaves_a_room_with_unknown_rules_and_says_to_update(url, bot):
    async with NewerServer(url, with_wind) as newer, Server(url) as server:
        ticket = await server.create()
        status, _, errors = await run(*bot, ticket.room_code, "--server", newer.url)
        assert (await server.replay(ticket))[-1].reason == "left"
    assert (status, errors.count("\n"), UPDATE in errors) == (1, 1, True)


async def test_the_screen_bears_an_unknown_action_of_the_opponent(url):
    def watch(*arguments):
        with closing(Terminal(*arguments)) as terminal:
            terminal.sees("Your fleet")
            terminal.type("random")
            terminal.type("")
            terminal.sees("Ann is playing")

    async with NewerServer(url, with_a_new_action("host")) as newer, Server(url) as server:
        ticket = await server.create(name="Ann")
        async with server.connect(ticket) as host:
            await host.send(Ready())
            await asyncio.to_thread(watch, ticket.room_code, "--server", newer.url, "--name", "Bo")
