"""Fleetfire, on NATS and as one process, played by the rooms of `fleetfire load`."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from itertools import cycle
from pathlib import Path
from random import Random
from time import perf_counter

from benchmarks.peers.games import GAMES
from benchmarks.peers.leg import Leg, StartLeg, Unsound
from devtools import RAISED_LIMITS, Cluster, Fleetfire, Process, eventually
from fleetfire.client.address import parse_address
from fleetfire.client.server import Server
from fleetfire.server.tasks import Tasks
from fleetfire_cli.load.plan import Plan
from fleetfire_cli.load.room import Room, Shared
from fleetfire_cli.load.scripts import draw_script
from fleetfire_cli.load.tally import Tally, Times

_OPENING_AT_ONCE = 12
_ROOMS_STREAM = "fleetfire-stream-rooms"


class _EveryTime(Times):
    """Keeps each value, as the other legs do."""

    def __init__(self) -> None:
        super().__init__()
        self.values: list[float] = []

    def add(self, seconds: float, count: int = 1) -> None:
        self.values += [seconds] * count


class _FleetfireLeg:
    def __init__(
        self, processes: dict[str, Process], answered: Callable[[], int], server: Server, shared: Shared
    ) -> None:
        self.pids = {name: process.pid for name, process in processes.items()}
        self.answered = answered
        self._server = server
        self._shared = shared
        self._rooms: list[Room] = []

    async def seat(self, rooms: int) -> None:
        new = [Room(number, self._shared) for number in range(rooms)]
        self._rooms += new
        unopened = iter(new)

        async def open_rooms() -> None:
            for room in unopened:
                await room.open(self._server)

        await asyncio.gather(*(open_rooms() for _ in range(_OPENING_AT_ONCE)))
        self._check()
        await eventually(lambda: all(seat.has_opponent for room in new for seat in room.seats))

    async def play(self, seconds: float) -> list[float]:
        tally = self._shared.tally
        tally.from_sent = times = _EveryTime()
        tally.begins = perf_counter()
        tally.ends = tally.begins + seconds
        for room in self._rooms:
            room.begin(tally.begins)
        # The loop's timers may fire a little early.
        await asyncio.sleep(seconds + 0.002)
        await eventually(lambda: tally.errors or not any(any(room.owed()) for room in self._rooms))
        self._check()
        return times.values

    async def leave(self) -> None:
        rooms, self._rooms = self._rooms, []
        for room in rooms:
            room.leave()
        for room in rooms:
            await room.gone.wait()

    def _check(self) -> None:
        if errors := self._shared.tally.errors:
            raise Unsound(f"Fleetfire's players met errors: {dict(errors)}.")


@asynccontextmanager
async def _players(
    url: str, processes: dict[str, Process], answered: Callable[[], int]
) -> AsyncIterator[Leg]:
    scripts = [draw_script(Random(seed)) for seed in range(2 * GAMES + 1)]
    tasks = Tasks()
    async with Server(url, direct=True) as server:
        # Lockstep holds a room's fire until it is told to begin.
        plan = Plan(servers=(url,), interval=0, lockstep=True)
        shared = Shared(plan, [parse_address(url)], cycle(scripts), Tally(), tasks)
        try:
            yield _FleetfireLeg(processes, answered, server, shared)
        finally:
            await tasks.cancel()


def _answered(gateway: Fleetfire, records: int) -> int:
    reports = int(gateway.metric("fleetfire_frames_received_total", type="REPORT"))
    if records < 2 * reports:
        raise Unsound("The store has not taken two records into its files for each shot.")
    return reports


@asynccontextmanager
async def _on_nats(directory: Path) -> AsyncIterator[Leg]:
    with Cluster(settings=RAISED_LIMITS, directory=directory) as cluster:
        [gateway], [rooms], [nats] = cluster.gateways, cluster.rooms, cluster.nats_nodes

        def answered() -> int:
            stream = nats.streams()[_ROOMS_STREAM]
            is_in_files = stream["config"]["storage"] == "file"
            return _answered(gateway, stream["state"]["last_seq"] if is_in_files else 0)

        async with _players(cluster.url, {"gateway": gateway, "rooms": rooms, "nats": nats}, answered) as leg:
            yield leg


@asynccontextmanager
async def _embedded(directory: Path) -> AsyncIterator[Leg]:
    flags = ["--data", str(directory / "serve-data")]
    with Fleetfire("serve", settings=RAISED_LIMITS, flags=flags, directory=directory) as serve:

        def answered() -> int:
            return _answered(serve, int(serve.metric("fleetfire_commit_duration_seconds_count")))

        async with _players(serve.url, {"serve": serve}, answered) as leg:
            yield leg


LEGS: dict[str, StartLeg] = {"fleetfire": _on_nats, "serve": _embedded}
