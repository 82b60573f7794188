"""The generator's seats resume by the client's rules."""

import asyncio
import json
import resource
import sys
from itertools import repeat

import pytest
from websockets.asyncio.server import serve as serve_sockets

from fleetfire.client.address import parse_address
from fleetfire_cli.load.connection import Connection
from fleetfire_cli.load.tally import Tally
from tests.lib.client.test_session import TICKET, say, tell


class Idle(Connection):
    def notice(self, event):
        pass

    def act(self):
        pass


async def hellos_after(first_script):
    """The `since` of each HELLO, when the first socket gets a script and the second is closed for good."""
    hellos, tally = [], Tally()

    async def handle(socket):
        hellos.append(json.loads(await socket.recv()).get("since", 0))
        await say(socket, "WELCOME", head=0, lastId=0)
        await (first_script(socket) if len(hellos) == 1 else socket.close(1000))
        await socket.wait_closed()

    async with serve_sockets(handle, "127.0.0.1", 0) as listener, asyncio.timeout(20):
        address = parse_address(f"127.0.0.1:{listener.sockets[0].getsockname()[1]}")
        await Idle(TICKET, repeat(address), tally).hold()
    return hellos, tally.errors


@pytest.mark.parametrize(
    ("code", "sockets"), [(1002, 1), (1009, 1), (4409, 1), (1012, 2), (1013, 2), (4999, 2)]
)
async def test_only_a_final_close_code_ends_a_seat(code, sockets):
    hellos, _ = await hellos_after(lambda socket: socket.close(code))
    assert len(hellos) == sockets


async def test_a_gap_is_counted_and_asked_for_again():
    async def skip_one(socket):
        await tell(socket, 1)
        await tell(socket, 3)

    hellos, errors = await hellos_after(skip_one)
    assert (hellos, errors["event-out-of-order"]) == ([0, 1], 1)


async def test_a_request_that_finds_no_free_file_says_so(serve):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "fleetfire_cli", "load", "--server", await serve(), "--json"),
        *("--rooms", "64", "--warm-up", "0", "--duration", "0.1"),
        stdout=asyncio.subprocess.PIPE,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (60, 60)),
    )
    errors = json.loads((await process.communicate())[0])["errors"]
    assert "out-of-files" in errors
    assert "http-failed" not in errors
