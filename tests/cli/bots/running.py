"""What the kit's tests and the arena's share."""

import json
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).parents[3]
FLEETFIRE = [sys.executable, "-m", "fleetfire_cli"]
SMALL = {"size": 5, "fleet": [{"ship": "CRUISER", "shape": ["***"]}, {"ship": "BOAT", "shape": ["**"]}]}
SMALL_SEA = [f"--rule={name}={json.dumps(value)}" for name, value in SMALL.items()]
IN_ORDER = "def move(view):\n    return view.unused[0]\n"
_DYING = """
import os, fleetfire.client.api as api, fleetfire_cli.main
take_seat = api.Api.take_seat
async def take_and_die(*arguments):
    await take_seat(*arguments)
    os._exit(9)
api.Api.take_seat = take_and_die
fleetfire_cli.main.main()
"""
# The command, but it dies once the server has given it a seat.
DIES_AT_THE_ANSWER = [sys.executable, "-c", _DYING]


def write(folder, name, code):
    path = folder / name
    path.write_text(dedent(code).lstrip("\n"), encoding="utf-8")
    return path


def fleetfire(*arguments, cwd=None):
    command = [*FLEETFIRE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=cwd, timeout=150)
