"""The image, built and run by buildah. `make check-image` runs these."""

import os
import re
import signal
import subprocess
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urljoin

import httpx
import pytest

from devtools import RAISED_LIMITS, Process, free_port, wait_until
from fleetfire import Player, Server
from tests.deploy.buildah import Buildah
from tests.deploy.files import compose_services, image_variables

pytestmark = [pytest.mark.image, pytest.mark.timeout(1800)]


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    bases = os.environ.get("BASES") or "stand-in"
    assert bases in ("stand-in", "real"), "BASES is `stand-in` or `real`."
    buildah = Buildah(tmp_path_factory.mktemp("buildah"))
    try:
        buildah.build("localhost/fleetfire", real_bases=bases == "real")
        container = buildah("from", "--pull-never", "localhost/fleetfire")
        yield SimpleNamespace(
            configuration=buildah.configuration("localhost/fleetfire"),
            command=lambda command, **variables: buildah.run_command(container, command, **variables),
        )
    finally:
        buildah.remove_all()


def owner_of_listener(port):
    rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines())
    return next(int(row[7]) for row in rows if row[1].endswith(f":{port:04X}") and row[3] == "0A")


def innermost_child(pid):
    children = subprocess.run(
        ["pgrep", "--parent", str(pid)], capture_output=True, check=False
    ).stdout.split()
    return innermost_child(int(children[0])) if children else pid


def test_image_has_the_variables_that_the_other_checks_assume(image):
    assert {f"{name}={value}" for name, value in image_variables().items()} <= set(image.configuration["Env"])
    assert list(image.configuration["ExposedPorts"]) == ["8080/tcp"]


def test_image_holds_no_build_tools_and_its_user_cannot_change_the_program(image):
    script = "id -u; command -v node npm; find /src /opt/fleetfire -writable -o -name pip 2>/dev/null; true"
    assert subprocess.check_output(image.command(["sh", "-c", script]), text=True).split() == ["10001"]


async def test_image_alone_serves_the_whole_game_and_not_as_root(image, tmp_path):
    port, ops_port = free_port(), free_port()
    url = f"http://127.0.0.1:{port}"
    settings = {"HOST": "127.0.0.1", "PORT": port, "OPS_PORT": ops_port, "AI_MOVE_DELAY_MS": 0}
    variables = {f"FLEETFIRE_{name.upper()}": value for name, value in (RAISED_LIMITS | settings).items()}
    command = image.command(image.configuration["Entrypoint"] + image.configuration["Cmd"], **variables)
    health_check = image.command(compose_services()["gateway"]["healthcheck"]["test"][1:], **variables)

    with Process("image", command, directory=tmp_path) as container:
        wait_until(lambda: not container.running or "Fleetfire is ready" in container.log, timeout=120)
        assert owner_of_listener(port) != 0
        subprocess.run(health_check, check=True)

        page = httpx.get(url, trust_env=False).text
        assets = re.findall(r'(?:src|href)="([^"]+\.(?:js|css))"', page)
        assert {Path(asset).suffix for asset in assets} == {".js", ".css"}
        for asset in assets:
            httpx.get(urljoin(url, asset), trust_env=False).raise_for_status()

        async with Server(url) as server, server.connect(await server.create(ai="hard")) as seat:
            table = await Player(seat, "easy").play()
        assert [result.reason for result in table.results] == ["sunk"]
        # An engine passes SIGTERM on, where buildah would kill the program.
        os.kill(innermost_child(container.pid), signal.SIGTERM)
        assert container.wait_exit() == 0
