"""The plain relay, and players for it."""

import asyncio
import json
import sys
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from itertools import count, cycle
from pathlib import Path

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.peers.games import GAMES, Game, draw_games
from benchmarks.peers.leg import Leg, PeerServer, Unsound


class _Room:
    def __init__(self, sockets: list[ClientConnection], games: list[Game]) -> None:
        self.sockets = sockets
        self._shots: Iterator[tuple[Game, int, str]] = (
            (game, turn % 2, cell) for game in cycle(games) for turn, cell in enumerate(game.shots)
        )

    async def play(self, until: float, latencies: list[float]) -> None:
        while (sent := time.perf_counter()) < until:
            game, seat, cell = next(self._shots)
            attacker, defender, answers = self.sockets[seat], self.sockets[1 - seat], game.answers[1 - seat]
            await attacker.send(json.dumps({"type": "FIRE", "cells": [cell]}))
            results = [answers[struck] for struck in json.loads(await defender.recv())["cells"]]
            await defender.send(json.dumps({"type": "REPORT", "results": results}))
            if json.loads(await attacker.recv())["results"] != [answers[cell]]:
                raise Unsound(f"The relay gave a wrong answer at {cell}.")
            latencies.append(time.perf_counter() - sent)


class _RelayLeg:
    def __init__(self, server: PeerServer) -> None:
        self.pids = {"relay": server.pid}
        self.answered = server.answered
        self._url = f"ws://127.0.0.1:{server.port}"
        self._games = draw_games()
        self._numbers = count()
        self._rooms: list[_Room] = []

    async def seat(self, rooms: int) -> None:
        for _ in range(rooms):
            number = next(self._numbers)
            sockets = [
                await connect(f"{self._url}/rooms/{number}/{seat}", compression=None, proxy=None)
                for seat in range(2)
            ]
            first = number % GAMES
            self._rooms.append(_Room(sockets, self._games[first:] + self._games[:first]))

    async def play(self, seconds: float) -> list[float]:
        latencies: list[float] = []
        until = time.perf_counter() + seconds
        await asyncio.gather(*(room.play(until, latencies) for room in self._rooms))
        return latencies

    async def leave(self) -> None:
        rooms, self._rooms = self._rooms, []
        await asyncio.gather(*(socket.close() for room in rooms for socket in room.sockets))


@asynccontextmanager
async def relay(directory: Path) -> AsyncIterator[Leg]:
    command: list[str | Path] = [sys.executable, Path(__file__).with_name("relay_server.py")]
    with PeerServer("relay", command, directory) as server:
        yield _RelayLeg(server)
