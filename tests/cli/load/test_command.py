import asyncio
import json
import signal
import socket
import sys

import pytest
from typer.testing import CliRunner

from devtools import eventually
from fleetfire import Refused, Server
from fleetfire_cli.errors import CommandError
from fleetfire_cli.main import app


@pytest.fixture
def nobody():
    """An address of our own at which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


async def test_ctrl_c_leaves_the_rooms_and_still_reports(serve):
    url, pipe = await serve(max_rooms=2), asyncio.subprocess.PIPE
    flags = ("--server", url, "--rooms", "2", "--interval", "0.05", "--warm-up", "0", "--json")
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "fleetfire_cli", "load", *flags, stdout=pipe, stderr=pipe
    )
    async for line in process.stderr:
        if b"measuring: 2 rooms" in line and b"p99" in line:
            break
    process.send_signal(signal.SIGINT)
    out, _ = await process.communicate()
    report = json.loads(out)
    assert process.returncode == 130
    assert (report["interrupted"], report["errors"], report["roomsNotLeft"]) == (True, {}, 0)
    assert report["shots"] > 0
    assert report["latencyMs"]["p50"] > 0
    async with Server(url) as server:
        for _ in range(2):
            await eventually(server.create, ignoring=Refused)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--rooms 0", "--rooms must be from 1 to 100,000"),
        ("--duration inf", "--duration must be"),
        ("--interval nan", "--interval must be"),
        ("--interval 0.001", "or 0 for flat out"),
        ("--ai-share 30", "--ai-share must be from 0 to 1"),
        ("--ai-level brutal", "one of easy, medium"),
        ("--server ftp://", "address looks like"),
        ("", "cannot be reached"),
    ],
)
def test_what_cannot_be_run_gets_one_sentence(nobody, flags, complaint):
    error = CliRunner().invoke(app, ["load", "--server", nobody, *flags.split()]).exception
    assert isinstance(error, CommandError)
    assert complaint in str(error)
