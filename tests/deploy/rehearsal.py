"""Runs containers as local processes, with the commands, variables and files that they are given.

Every `HOST:PORT` becomes a free loopback port of its own. So what names a wrong host or port reaches nobody.
"""

import re
import sys
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import httpx
from websockets.asyncio.client import connect

from devtools import Process, free_port, wait_until
from devtools.nats import cluster_program
from devtools.probes import fetch
from fleetfire import Player, Server
from fleetfire_cli.roles import BRIDGE_PORTS, OPS_PORTS
from tests.deploy.files import image_variables, settings_from
from tests.services.bridges.line.page import SocketPage
from tests.services.bridges.udp.console import Console, pair, trade

_ADDRESS = re.compile(r"(?<![\w.-])([a-z][a-z0-9.-]*|0\.0\.0\.0|127\.0\.0\.1):(\d{4})\b")


class Container(Process):
    def environment(self):
        return self.env


class Rehearsal(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.ports = defaultdict(free_port)

    def localise(self, text, host):
        def replace(found):
            name = host if found[1][0].isdigit() else found[1]
            return f"127.0.0.1:{self.ports[name, int(found[2])]}"

        return _ADDRESS.sub(replace, text)

    def start(self, host, command, variables):
        container = Container(host, command, directory=self.folder, env=variables)
        self.callback(container.kill)
        return container.start(wait=False)

    def fleetfire(self, host, arguments, variables, **overrides):
        variables = image_variables() | variables
        settings = settings_from(variables)
        assert settings.host == "0.0.0.0", "Nothing outside the container could reach it."
        role = arguments[-1]
        port = settings.port if "port" in settings.model_fields_set else BRIDGE_PORTS.get(role, settings.port)
        local = {name: self.localise(value, host) for name, value in variables.items()} | {
            "FLEETFIRE_HOST": "127.0.0.1",
            "FLEETFIRE_PORT": str(self.ports[host, port]),
            "FLEETFIRE_CONSOLE_PORT": str(self.ports[host, settings.console_port]),
            "FLEETFIRE_OPS_PORT": str(self.ports[host, settings.ops_port or OPS_PORTS[role]]),
            "FLEETFIRE_AI_MOVE_DELAY_MS": "0",
            "FLEETFIRE_MESSAGES_PER_SECOND": "10000",
        }
        return self.start(host, [Path(sys.executable).with_name("fleetfire"), *arguments], local | overrides)

    def nats(self, host, command, variables, *, files, volume):
        """`files` has the text of each path that is mounted, and `volume` is where its storage is."""
        program, flag, path = command
        assert program == "nats-server"
        assert f'store_dir: "{volume}"' in files[path], "What it stores would go with the container."
        config = self.folder / f"{host}.conf"
        config.write_text(self.localise(files[path], host).replace(f'"{volume}"', f'"{self.folder / host}"'))
        local = {name: self.localise(value, host) for name, value in variables.items()}
        return self.start(host, [cluster_program(), flag, config], local)

    def await_page(self, container, port, path, host=None):
        local = self.ports[host or container.name, port]
        what = f"{container.name}:{port}{path}"
        wait_until(lambda: not container.running or fetch(local, path)[0] == 200, timeout=60, what=what)
        assert container.running, container.log_tail()


async def play_the_ai(port):
    async with (
        Server(f"http://127.0.0.1:{port}") as server,
        server.connect(await server.create(ai="easy")) as seat,
    ):
        table = await Player(seat, "medium").play()
    assert [result.reason for result in table.results] == ["sunk"]


async def play_through_bridges(*, udp, xl, line):
    """Each argument is that bridge's port."""
    a, b = await pair(Console(udp), Console(udp))
    with a.socket, b.socket:
        await trade(a, b, (1, 1))
    async with connect(f"ws://127.0.0.1:{line}/", proxy=None) as socket:
        await SocketPage(socket).play_whole_game()
    assert httpx.get(f"http://127.0.0.1:{xl}/health", trust_env=False).status_code == 200
