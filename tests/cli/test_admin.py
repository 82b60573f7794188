import asyncio
import json
import signal
import sys

import pytest

from devtools import free_port
from fleetfire import Server
from fleetfire.settings import Settings
from fleetfire_cli.assembly import local_server
from tests.services.console.running import TOKEN, running

NAME = "[red]Zoë[/] :smile:"


async def start_admin(*arguments):
    pipe = asyncio.subprocess.PIPE
    command = (sys.executable, "-m", "fleetfire_cli", "admin", *arguments)
    return await asyncio.create_subprocess_exec(*command, stdout=pipe, stderr=pipe)


async def admin(*arguments):
    process = await start_admin(*arguments)
    out, err = await process.communicate()
    return process.returncode, out.decode(), err.decode()


@pytest.fixture
async def server(nats_node):
    async with local_server(Settings(nats=nats_node.url)) as url, Server(url) as server:
        yield server


async def test_operator_sees_who_is_awaited_and_closes_the_room(server, nats_node):
    nats = ("--nats", nats_node.url)
    lonely = await server.create()
    ticket = await server.create(name=NAME)
    await server.join(ticket.room_code)
    async with server.connect(ticket) as host:
        await host.chat("a private word")
        listed, stuck, not_yet, shown = await asyncio.gather(
            admin("list", *nats),
            admin("list", "--stuck-after", "0", "--json", *nats),
            admin("list", "--stuck", *nats),
            admin("show", ticket.room_code.lower(), *nats),
        )
        _, first, second = listed[1].splitlines()
        assert first.startswith(ticket.room_code)
        assert all(words in first for words in ("placing", "READY by both", NAME, "(no name) (away)"))
        assert second.startswith(lonely.room_code)
        (room,) = json.loads(stuck[1])
        assert (room["roomCode"], room["awaited"]["seats"]) == (ticket.room_code, ["host", "guest"])
        assert not_yet == (0, "No room is stuck.\n", "")
        assert "CHATTED" in shown[1] and NAME in shown[1] and "private" not in shown[1]

        assert await admin("close", ticket.room_code, *nats) == (
            0,
            f"Room {ticket.room_code} is closed.\n",
            "",
        )
        *_, finished, closed = [event async for event in host]
    assert (finished.winner, closed.reason) == (None, "operator")


async def test_watch_keeps_listing_until_interrupted(server, nats_node):
    process = await start_admin("list", "--watch", "--json", "--nats", nats_node.url)
    assert json.loads(await process.stdout.readline()) == []
    ticket = await server.create()
    while not (rooms := json.loads(await process.stdout.readline())):
        pass
    assert rooms[0]["roomCode"] == ticket.room_code
    process.send_signal(signal.SIGINT)
    assert (await process.communicate())[1] == b""
    assert process.returncode == 0


async def test_lone_serve_is_reached_through_its_console_and_the_terminal_shows_maintenance(monkeypatch):
    monkeypatch.setenv("FLEETFIRE_ADMIN_TOKEN", TOKEN)
    async with running() as site:
        code, console = (await site.server.create(name=NAME)).room_code, ("--console", site.console_url)
        assert (await admin("maintenance", "start", "Back", "at", "nine", *console))[0] == 0
        pipe, play = asyncio.subprocess.PIPE, ("-m", "fleetfire_cli", "play", "--server", site.url)
        player = await asyncio.create_subprocess_exec(sys.executable, *play, stdin=pipe, stderr=pipe)
        assert (await player.communicate(b""))[1].decode().endswith("during maintenance: Back at nine\n")
        assert NAME in (await admin("list", *console))[1]
        assert (await admin("close", site.server.link(code), "--client", *console))[
            1
        ] == f"Room {code} is closed.\n"


async def test_operator_lists_tournaments_and_removes_one_by_its_link(monkeypatch):
    monkeypatch.setenv("FLEETFIRE_ADMIN_TOKEN", TOKEN)
    async with running() as site:
        cup, console = await site.server.create_tournament(NAME), ("--console", site.console_url)
        listed = (await admin("tournaments", "list", *console))[1].splitlines()
        assert listed[1].split() == [cup.code, "open", "0", "0", "of", "0", *NAME.split()]
        assert (await admin("tournaments", "remove", cup.link, *console))[0] == 0
        assert (await admin("tournaments", "list", "--json", *console))[1] == "[]\n"


async def test_each_mistake_gets_one_line(nats_node):
    nats = ("--nats", nats_node.url)
    mistakes = {
        "needs --nats": admin("list"),
        "A room code is": admin("show", "nope", *nats),
        "no room with that code": admin("show", "ABC234", *nats),
        "No rooms replica answers": admin("close", "ABC234", *nats),
        "NATS does not answer": admin("list", "--nats", f"127.0.0.1:{free_port()}"),
    }
    for advice, (status, out, err) in zip(mistakes, await asyncio.gather(*mistakes.values()), strict=True):
        assert (status, out, err.count("\n")) == (1, "", 1)
        assert advice in err
