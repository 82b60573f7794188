"""Fleetfire on NATS, played by the rooms of `fleetfire load`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import cycle
from pathlib import Path
from random import Random
from time import perf_counter

from prometheus_client.parser import text_string_to_metric_families

from benchmarks.peers.games import GAMES
from benchmarks.peers.leg import Leg, Unsound
from devtools import RAISED_LIMITS, Cluster, eventually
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
    def __init__(self, cluster: Cluster, server: Server, shared: Shared) -> None:
        self.pids = {
            "gateway": cluster.gateways[0].pid,
            "rooms": cluster.rooms[0].pid,
            "nats": cluster.nats_nodes[0].pid,
        }
        self._cluster = cluster
        self._server = server
        self._shared = shared
        self._rooms: list[Room] = []

    def answered(self) -> int:
        families = text_string_to_metric_families(self._cluster.gateways[0].metrics())
        reports = sum(
            int(sample.value)
            for family in families
            for sample in family.samples
            if sample.name == "fleetfire_frames_received_total" and sample.labels["type"] == "REPORT"
        )
        stream = self._cluster.nats_nodes[0].streams()[_ROOMS_STREAM]
        if stream["config"]["storage"] != "file" or stream["state"]["last_seq"] < 2 * reports:
            raise Unsound("NATS has not stored two records in its files for each shot.")
        return reports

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
async def fleetfire(directory: Path) -> AsyncIterator[Leg]:
    scripts = [draw_script(Random(seed)) for seed in range(2 * GAMES + 1)]
    tasks = Tasks()
    with Cluster(settings=RAISED_LIMITS, directory=directory) as cluster:
        async with Server(cluster.url, direct=True) as server:
            # Lockstep holds a room's fire until it is told to begin.
            plan = Plan(servers=(cluster.url,), interval=0, lockstep=True)
            shared = Shared(plan, [parse_address(cluster.url)], cycle(scripts), Tally(), tasks)
            try:
                yield _FleetfireLeg(cluster, server, shared)
            finally:
                await tasks.cancel()
