"""Colyseus and boardgame.io. Their servers and their players are in node/."""

import asyncio
import json
import os
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.peers.games import draw_games
from benchmarks.peers.leg import Leg, PeerServer, StartLeg, Unsound
from benchmarks.peers.postgres import Postgres, postgres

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
    named = ("@colyseus/core", "boardgame.io", "bgio-postgres")
    return {"Node": node.strip("v\n")} | {name: packages[name] for name in named}


class _NodeLeg:
    def __init__(
        self, server: PeerServer, store: Postgres | None, players: asyncio.subprocess.Process
    ) -> None:
        self.pids = {process.name: process.pid for process in (server, store) if process}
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
async def _node_leg(name: str, directory: Path, store: Postgres | None = None) -> AsyncIterator[Leg]:
    env = PRODUCTION | {"DATABASE_URL": store.url if store else ""}
    with PeerServer(name, ["node", FOLDER / f"{name}-server.js"], directory, env) as server:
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
            yield _NodeLeg(server, store, players)
        finally:
            if players.returncode is None:
                players.kill()
            await players.wait()


@asynccontextmanager
async def _boardgame_on_postgres(directory: Path) -> AsyncIterator[Leg]:
    with postgres(directory / "stored") as store:
        async with _node_leg("boardgame", store.directory, store) as leg:
            yield leg


LEGS: dict[str, StartLeg] = {
    "colyseus": partial(_node_leg, "colyseus"),
    "boardgame": partial(_node_leg, "boardgame"),
    "boardgame-pg": _boardgame_on_postgres,
}
