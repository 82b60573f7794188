"""The unit, the Caddyfile and the commands of docs/guides/small-computer.md, with their paths moved."""

import asyncio
import re
import ssl
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from devtools import RAISED_LIMITS, Fleetfire, Process, eventually, find_program, free_port
from devtools.programs import ROOT
from fleetfire import Player, Server
from fleetfire.client.address import trusted_certificates
from tests.wire import Table

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The guide is for Linux.")

UNIT = (ROOT / "deploy" / "fleetfire.service").read_text()
GUIDE = (ROOT / "docs" / "guides" / "small-computer.md").read_text()


def as_the_unit_runs_it(root, **settings):
    role, *flags = re.search(r"^ExecStart=\S+ (.*)", UNIT, re.MULTILINE)[1].split()
    settings |= dict(re.findall(r"^Environment=FLEETFIRE_(\w+)=(.*)", UNIT, re.MULTILINE))
    flags = [flag.replace("/var/", f"{root}/var/") for flag in flags]
    return Fleetfire(role, flags=flags, settings=RAISED_LIMITS | settings, directory=root)


def follow_the_guide(heading, root, copy="COPY"):
    """Run a section's commands, less those that need systemd or the unit's user."""
    block = re.search(rf"## {heading}\n.*?```sh\n(.*?)```", GUIDE, re.DOTALL)[1]
    lines = [line.removeprefix("sudo ") for line in block.splitlines()]
    script = "\n".join(line for line in lines if not line.startswith(("systemctl", "chown")))
    subprocess.run(["sh", "-ec", script.replace("/var/", f"{root}/var/").replace("COPY", copy)], check=True)


def test_systemd_has_no_fault_to_find_with_the_unit(tmp_path):
    def verdict(text):
        unit = tmp_path / "fleetfire.service"
        unit.write_text(text.replace("/opt/fleetfire/bin", str(Path(sys.executable).parent)))
        result = subprocess.run(
            [find_program("systemd-analyze"), "verify", unit], capture_output=True, text=True
        )
        # It only warns of a misspelt line, and may also speak of this system's own units.
        return result.returncode, [line for line in result.stderr.splitlines() if unit.name in line]

    assert verdict(UNIT) == (0, [])
    assert verdict(UNIT.replace("Restart=", "Restrat="))[1]


async def test_game_is_played_over_https_through_caddy_which_tells_players_apart(
    tmp_path, monkeypatch, request
):
    serve = as_the_unit_runs_it(tmp_path, AI_MOVE_DELAY_MS=0, MAX_ROOMS_PER_ADDRESS=1)
    url = f"https://127.0.0.1:{free_port()}"
    # Caddy signs its own certificate, and touches nothing outside this test.
    options = (
        "admin off",
        "local_certs",
        "skip_install_trust",
        "auto_https disable_redirects",
        "default_bind 127.0.0.1",
    )
    site = (ROOT / "deploy" / "Caddyfile").read_text()
    site = site.replace("play.example.org", url).replace("127.0.0.1:8080", f"127.0.0.1:{serve.port}")
    (tmp_path / "Caddyfile").write_text("\n".join(["{", *options, "}", site]))
    command = [find_program("caddy"), "run", "--config", tmp_path / "Caddyfile"]
    folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    authority = tmp_path / "caddy" / "pki" / "authorities" / "local" / "root.crt"

    async def create_from(address, **headers):
        trust = ssl.create_default_context(cafile=authority)
        transport = httpx.AsyncHTTPTransport(verify=trust, local_address=address)
        async with httpx.AsyncClient(transport=transport, trust_env=False, timeout=30) as http:
            return (await http.post(f"{url}/api/v2/rooms", json={}, headers=headers)).status_code

    with serve, Process("caddy", command, directory=tmp_path, env=folders):
        assert (
            await eventually(lambda: create_from("127.0.0.2"), ignoring=(OSError, httpx.ConnectError)) == 201
        )
        assert await create_from("127.0.0.2", **{"X-Forwarded-For": "192.0.2.1"}) == 429
        assert await create_from("127.0.0.3") == 201

        monkeypatch.setenv("SSL_CERT_FILE", str(authority))
        trusted_certificates.cache_clear()
        request.addfinalizer(trusted_certificates.cache_clear)
        async with Server(url) as server, server.connect(await server.create(ai="easy")) as seat:
            table = await Player(seat, "easy").play()
        assert [result.reason for result in table.results] == ["sunk"]


async def test_copy_made_during_play_is_restored_over_a_crashed_store(tmp_path):
    with as_the_unit_runs_it(tmp_path) as serve:
        async with Table(serve.url) as table:
            host, guest = await table.battle()
            await table.shoot(host, guest, "A1")
            talker, _ = await table.pair()
            backing_up = asyncio.create_task(asyncio.to_thread(follow_the_guide, "Back up", tmp_path))
            for _ in range(200):
                await talker.command("CHAT", text="Still here.")
                if backing_up.done():
                    break
            await backing_up
            later = await table.create()
            serve.kill()

            [copy] = (tmp_path / "var" / "backups" / "fleetfire").iterdir()
            follow_the_guide("Restore", tmp_path, copy.stem)
            await asyncio.to_thread(serve.start)

            assert (await table.http.get(f"/api/v2/rooms/{later['roomCode']}")).status_code == 404
            host, guest = await table.resume(host), await table.resume(guest)
            assert await table.shoot(guest, host, "A1") == {"outcome": "HIT"}
