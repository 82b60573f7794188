"""What rooms store, and what closed rooms cost the live ones."""

import asyncio
import statistics
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from random import Random
from typing import Any

from benchmarks.scale.figures import Figure, at_most
from benchmarks.scale.rig import deployment, meter_of
from devtools import RAISED_LIMITS, Cluster, eventually
from fleetfire import Connection, Fire, Player, Server, Ticket
from fleetfire.games.catalog import resolve_rules
from fleetfire.games.moves import PlacedShip
from fleetfire.games.naval.placement import random_fleet
from fleetfire.games.naval.rules import NavalRules
from fleetfire.protocol.room_code import room_code_for
from fleetfire.server.admin.survey import Survey
from fleetfire.server.broker.nats import NatsBroker
from fleetfire_rooms.admin.inspection import Inspector
from fleetfire_rooms.storage.packed import ARCHIVE

_SHOTS = 47
# Near the most that a request can carry and a position can hold.
_LARGEST = {
    "size": 26,
    "salvo": 10,
    "fleet": [{"ship": f"SHIP_{n}", "shape": ["*" * 13 + "." * 13, *["." * 26] * 24]} for n in range(20)],
}
_REPEATS = 200
_LIVE_ROOMS = 50
_SETTINGS = RAISED_LIMITS | {"REAPER_INTERVAL_SECONDS": 0.25}


class _OutOfShots(Exception):
    pass


class _Scripted(Player):
    def __init__(self, connection: Connection, fleet: list[PlacedShip], salvoes: list[list[str]]) -> None:
        super().__init__(connection)
        self._fleet, self._salvoes = fleet, salvoes[::-1]

    async def place(self) -> list[PlacedShip]:
        return self._fleet

    async def move(self) -> Fire:
        if not self._salvoes:
            raise _OutOfShots
        return Fire(cells=self._salvoes.pop())


def _stored(cluster: Cluster) -> int:
    """As NATS counts them, with its own overhead for each entry."""
    streams = cluster.nats_nodes[0].streams()
    return sum(streams[f"fleetfire-stream-{name}"]["state"]["bytes"] for name in ("rooms", "archive"))


async def _play(server: Server, changes: dict[str, Any]) -> Ticket:
    """A whole classic game, or under other rules one that stops just short of its end."""
    rules = resolve_rules("classic", changes)
    assert isinstance(rules, NavalRules)
    rng = Random(1)
    fleet = random_fleet(rules, rng)
    ships = [cell for ship in fleet for cell in ship.cells]
    water = [cell for cell in rules.board.names if cell not in ships]
    rng.shuffle(water)
    if changes:
        scripts = [[ships[at : at + 10] for at in range(0, 250, 10)]] * 2
    else:
        shots = water[: _SHOTS - len(ships)] + ships
        scripts = [[[cell] for cell in script] for script in (water[:1] + shots[1:-1] + water[-1:], shots)]
    host = await server.create(rules=changes, name="Host", verified=True, turn_seconds=600)
    tickets = host, await server.join(host.room_code, name="Guest")
    async with server.connect(tickets[0]) as first, server.connect(tickets[1]) as second:
        try:
            async with asyncio.TaskGroup() as players:
                for seat, script in zip((first, second), scripts, strict=True):
                    players.create_task(_Scripted(seat, fleet, script).play())
        except* _OutOfShots:
            assert changes, "The classic game did not end."
    return host


async def _close(server: Server, cluster: Cluster, ticket: Ticket) -> None:
    async with server.connect(ticket) as seat:
        await seat.leave()
    nats = cluster.nats_nodes[0]
    await eventually(lambda: nats.streams()["fleetfire-stream-rooms"]["state"]["messages"] == 0)


async def _reconnect(server: Server, ticket: Ticket, since: int) -> int:
    async with server.connect(ticket, since=since) as seat:
        while not seat.caught_up:
            since = (await anext(seat)).n
    return since


async def sizes() -> list[Figure]:
    with deployment(settings=_SETTINGS) as cluster:
        async with Server(cluster.url) as server:
            ticket = await _play(server, {})
            live = _stored(cluster)
            await _close(server, cluster, ticket)
            closed = _stored(cluster)

            ticket = await _play(server, _LARGEST)
            async with server.connect(ticket) as seat:
                before = _stored(cluster)
                for _ in range(_REPEATS):
                    head = (await seat.chat("hi")).n
            chatted = _stored(cluster)
            for _ in range(_REPEATS):
                head = await _reconnect(server, ticket, head)
            reconnected = _stored(cluster)
    return [
        at_most(f"A classic game of {_SHOTS} shots a side, while open", live / 1000, 120, "KB"),
        at_most("The same, once closed", closed / 1000, 8, "KB"),
        at_most("A chat line under the largest rules", (chatted - before) / _REPEATS, 1000, "B", digits=0),
        at_most("A reconnect under the same", (reconnected - chatted) / _REPEATS, 1000, "B", digits=0),
    ]


async def _seconds(step: Callable[[], Awaitable[object]]) -> float:
    began = time.perf_counter()
    await step()
    return time.perf_counter() - began


async def _costs_with(closed_rooms: int, stack: AsyncExitStack) -> dict[str, Callable[[], Awaitable[float]]]:
    cluster = stack.enter_context(deployment(settings=_SETTINGS))
    server = await stack.enter_async_context(Server(cluster.url))
    broker = NatsBroker(cluster.nats_urls)
    await broker.connect()
    stack.push_async_callback(broker.close)

    await _close(server, cluster, await _play(server, {}))
    archive = broker.stream(ARCHIVE)
    sample = await archive.first()
    assert sample is not None
    for start in range(1, closed_rooms, 200):
        numbers = range(start, min(start + 200, closed_rooms))
        await archive.append_all([(room_code_for(str(n)), sample.data, None) for n in numbers])
    assert await archive.size() == closed_rooms
    ticket = await _play(server, {})
    for _ in range(_LIVE_ROOMS - 1):
        await server.create()
    await stack.enter_async_context(server.connect(await server.create()))
    meter = meter_of(cluster)

    async def sweeping() -> float:
        before = meter.read()
        await asyncio.sleep(1)
        return (meter.read() - before).cpu_seconds

    return {
        "Resuming": lambda: _seconds(lambda: _reconnect(server, ticket, 0)),
        "The reaper, at four sweeps a second": sweeping,
        "Listing the store": lambda: _seconds(Inspector(broker, Survey(broker)).list_store),
    }


async def growth(closed_rooms: int) -> list[Figure]:
    """The two deployments take turns, so that the machine's mood is the same for both."""
    few = max(closed_rooms // 100, 1)
    async with AsyncExitStack() as stack:
        small, large = await _costs_with(few, stack), await _costs_with(closed_rooms, stack)
        figures = []
        for name in small:
            ratios = [await large[name]() / await small[name]() for _ in range(11)]
            title = f"{name}: {closed_rooms:,} to {few:,}"
            figures.append(at_most(title, statistics.median(ratios), 2, "times", digits=2))
    return figures
