"""Colyseus and boardgame.io. Their servers and their players are in node/."""

import asyncio
import json
import os
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from benchmarks.peers.games import draw_games
from benchmarks.peers.leg import Leg, PeerServer, Unsound

FOLDER = Path(__file__).with_name("node")
PRODUCTION = {"NODE_ENV": "production"}
# One line holds the latency of every shot of a turn.
_LINE_BYTES = 1 << 28


def install_packages() -> None:
    lock, stamp = (FOLDER / "package-lock.json").read_bytes(), FOLDER / "node_modules/.installed-lock"
    if stamp.exists() and stamp.read_bytes() == lock:
        return
    # The native parts come prebuilt. Standard output is kept for the report.
    command = ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
    if subprocess.run(command, cwd=FOLDER, stdout=subprocess.DEVNULL).returncode:
        raise Unsound(f"`npm ci` failed in {FOLDER}.")
    stamp.write_bytes(lock)


def versions() -> dict[str, str]:
    packages = json.loads((FOLDER / "package.json").read_bytes())["dependencies"]
    node = subprocess.run(["node", "--version"], capture_output=True, text=True, check=True).stdout
    return {"Node": node.strip("v\n")} | {name: packages[name] for name in ("@colyseus/core", "boardgame.io")}


class _NodeLeg:
    def __init__(self, server: PeerServer, players: asyncio.subprocess.Process) -> None:
        self.pids = {server.name: server.pid}
        self.answered = server.answered
        self._name = server.name
        self._players = players

    async def seat(self, rooms: int) -> None:
        await self._order("seat", count=rooms, games=[asdict(game) for game in draw_games()])

    async def play(self, seconds: float) -> list[float]:
        return list(await self._order("play", seconds=seconds))

    async def leave(self) -> None:
        await self._order("leave")

    async def _order(self, order: str, **details: object) -> Any:
        assert self._players.stdin and self._players.stdout
        self._players.stdin.write(json.dumps({"order": order} | details).encode() + b"\n")
        if not (line := await self._players.stdout.readline()):
            raise Unsound(f"The {self._name} players failed to {order}.")
        return json.loads(line)


@asynccontextmanager
async def node_leg(name: str, directory: Path) -> AsyncIterator[Leg]:
    with PeerServer(name, ["node", FOLDER / f"{name}-server.js"], directory, PRODUCTION) as server:
        players = await asyncio.create_subprocess_exec(
            "node",
            FOLDER / f"{name}-players.js",
            f"http://127.0.0.1:{server.port}",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | PRODUCTION,
            limit=_LINE_BYTES,
        )
        try:
            yield _NodeLeg(server, players)
        finally:
            if players.returncode is None:
                players.kill()
            await players.wait()
