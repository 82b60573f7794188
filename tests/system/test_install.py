"""Fleetfire as someone gets it who has no checkout. `make test-install` runs these."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin

import httpx
import pytest

from devtools import RAISED_LIMITS, Fleetfire
from fleetfire import Player, Server

ROOT = Path(__file__).resolve().parents[2]

# Each downloads and installs every dependency.
pytestmark = [pytest.mark.install, pytest.mark.timeout(900)]


def run(*command, **options):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run(command, check=True, env=environment | options.pop("env", {}), **options)


def new_environment(folder):
    run(sys.executable, "-m", "venv", folder / "venv")
    return folder / "venv/bin"


def without_node(programs):
    assert not shutil.which("node", path=programs)
    return {"PATH": str(programs), "PYTHONPATH": ""}


async def assert_serves_the_whole_game(programs, folder):
    serve = Fleetfire("serve", settings=RAISED_LIMITS, directory=folder)
    serve.command[:3] = [str(programs / "fleetfire")]
    serve.env = without_node(programs)
    with serve:
        page = httpx.get(f"{serve.url}/join/ABC234", trust_env=False)
        assets = re.findall(r'(?:src|href)="([^"]+\.(?:js|css))"', page.text)
        assert {Path(asset).suffix for asset in assets} == {".js", ".css"}
        for asset in assets:
            reply = httpx.get(urljoin(serve.url, asset), trust_env=False).raise_for_status()
            assert re.match(r"text/(javascript|css)", reply.headers["content-type"])

        async with Server(serve.url) as server, server.connect(await server.create(ai="hard")) as seat:
            table = await Player(seat, "easy").play()
        assert [result.reason for result in table.results] == ["sunk"]
        assert serve.stop() == 0


async def test_wheel_needs_no_node_and_serves_the_whole_game(tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("fleetfire-*.whl")
    programs = new_environment(tmp_path)
    run(programs / "pip", "install", wheel, cwd=tmp_path, env=without_node(programs))
    await assert_serves_the_whole_game(programs, tmp_path)


async def test_install_from_git_builds_the_app_and_serves_the_whole_game(tmp_path):
    programs = new_environment(tmp_path)
    run(programs / "pip", "install", f"git+{ROOT.as_uri()}", cwd=tmp_path)
    await assert_serves_the_whole_game(programs, tmp_path)
