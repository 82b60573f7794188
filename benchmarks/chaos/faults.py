"""How each fault is injected, and then undone."""

import asyncio
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from random import Random

import nats

from benchmarks.chaos.deployment import Deployment, Embedded, Replicated
from benchmarks.chaos.evidence import Injection
from benchmarks.chaos.players import Players
from benchmarks.chaos.schedule import PARTITIONS, Fault, Kind
from benchmarks.chaos.targets import links_of, victims_of
from devtools import Fleetfire, NatsNode, Process, eventually, filling

# A fault lasts until every game has gone on in spite of it, but no longer than this.
LONGEST_SECONDS = 20
# How long one lasts that no game can go on in spite of, or that every game can: more than the shorter clock.
HELD_SECONDS = (6, 12)
# With one proxy there is no going on without it. To a room its absence looks like the players' own.
PROXY_FREEZE_SECONDS = 2
SETTLE_SECONDS = 60
NO_FAULT_SECONDS = 5
DELAYS_SECONDS = (0.1, 0.4, 0.9)
SKEWS_SECONDS = (-3600, -30, -2, 2, 30, 3600)
# Time for a closed room to be packed, and for the budget to notice that there is space again.
_TIDYING_SECONDS = 3
_FILLING_PIECES = (900_000, 20_000, 200)


class Injector:
    def __init__(self, deployment: Deployment, players: Players, rng: Random) -> None:
        self._deployment = deployment
        self._players = players
        self._rng = rng
        self._at = 0.0
        self._detail = ""

    async def inject(self, fault: Fault) -> Injection:
        """Return when all is in service again and every game has moved since."""
        deployment = self._deployment
        if fault.kind is Kind.NONE:
            self._begin("")
            await asyncio.sleep(NO_FAULT_SECONDS)
        elif isinstance(deployment, Embedded):
            await self._kill_serve(deployment.serve)
        elif fault.kind in PARTITIONS:
            await self._partition(deployment, fault)
        elif fault.kind is Kind.FULL_STORE:
            await self._fill_store(deployment)
        elif fault.kind is Kind.UPGRADE:
            await self._upgrade(deployment.cluster.services)
        else:
            victims = await asyncio.to_thread(victims_of, fault.target, deployment, self._rng)
            if fault.kind is Kind.SKEW:
                await self._skew(victims[0])
            else:
                await self._signal_and_restore(victims, fault, can_go_on=deployment.proxy not in victims)
        if isinstance(deployment, Replicated) and not fault.for_good:
            await asyncio.to_thread(_wait_ready, [each for each in deployment.processes if each.running])
        await self._players.play_on(within=SETTLE_SECONDS)
        return Injection(fault.target, fault.kind, self._at, time.monotonic(), self._detail)

    def _begin(self, detail: str) -> None:
        self._at, self._detail = time.monotonic(), detail

    async def _until_games_go_on(self) -> None:
        # Twice, since the first shot may have been on its way already.
        for _ in range(2):
            await self._players.play_on(within=self._at + LONGEST_SECONDS - time.monotonic())

    async def _signal_and_restore(self, victims: Sequence[Process], fault: Fault, *, can_go_on: bool) -> None:
        self._begin(" ".join(victim.name for victim in victims))
        await asyncio.to_thread(_signal, victims, fault.kind)
        if can_go_on:
            await self._until_games_go_on()
        elif fault.kind is Kind.SIGSTOP:
            await asyncio.sleep(PROXY_FREEZE_SECONDS)
        if not fault.for_good:
            await asyncio.to_thread(_start_or_thaw, victims)

    async def _kill_serve(self, serve: Process) -> None:
        seconds = self._rng.choice((0, *HELD_SECONDS))
        self._begin(f"down for {seconds} s")
        serve.kill()
        await asyncio.sleep(seconds)
        await asyncio.to_thread(serve.start)

    async def _partition(self, deployment: Replicated, fault: Fault) -> None:
        victim, links = await asyncio.to_thread(links_of, fault.target, deployment, self._rng)
        if fault.kind is Kind.SLOW:
            delay = self._rng.choice(DELAYS_SECONDS)
            self._begin(f"{victim.name}, {delay} s each way")
            for link in links:
                link.relay.slow(delay)
        else:
            is_mute, is_deaf = self._rng.sample((True, fault.kind is Kind.CUT), 2)
            self._begin(victim.name + " mute" * is_mute + " deaf" * is_deaf)
            for link in links:
                link.relay.cut(*[link.outward] * is_mute, *[link.inward] * is_deaf)
        await asyncio.gather(asyncio.sleep(min(HELD_SECONDS)), self._until_games_go_on())
        for link in links:
            link.relay.mend()

    async def _skew(self, victim: Process) -> None:
        assert isinstance(victim, Fleetfire)
        seconds = self._rng.choice(SKEWS_SECONDS)
        self._begin(f"{victim.name}, {seconds:+} s")
        victim.skew_clock(seconds)
        await asyncio.sleep(min(HELD_SECONDS))
        victim.skew_clock(0)
        await asyncio.sleep(_TIDYING_SECONDS)

    async def _fill_store(self, deployment: Replicated) -> None:
        """A full store drops closed rooms by design. So they are read first, and none closes meanwhile."""
        async with self._players.keeping_rooms_open(), await nats.connect(deployment.nats.urls) as client:
            await asyncio.sleep(_TIDYING_SECONDS)
            await deployment.log.read()
            other_user, seconds = client.jetstream(), self._rng.choice(HELD_SECONDS)
            self._begin(f"for {seconds} s")
            refusals = _refusals(deployment)
            # It takes whatever is freed, too.
            while time.monotonic() < self._at + seconds or _refusals(deployment) == refusals:
                assert time.monotonic() < self._at + SETTLE_SECONDS, "The store goes on taking writes."
                for piece_bytes in _FILLING_PIECES:
                    with suppress(nats.errors.Error, nats.js.errors.Error):
                        await filling.fill(other_user, piece_bytes)
                await asyncio.sleep(0.5)
            with suppress(nats.js.errors.NotFoundError):
                await eventually(lambda: other_user.delete_stream(filling.STREAM), ignoring=TimeoutError)
            await asyncio.to_thread(_wait_ready, deployment.cluster.rooms)
            await self._players.play_on(within=SETTLE_SECONDS)
            await asyncio.sleep(_TIDYING_SECONDS)

    async def _upgrade(self, services: Sequence[Fleetfire]) -> None:
        """One service after another, in any order."""
        order = self._rng.sample(services, len(services))
        self._begin(" ".join(service.name for service in order))
        for service in order:
            await asyncio.to_thread(service.use_python(Path(sys.executable)).restart)
            await self._players.play_on(within=LONGEST_SECONDS)


def _refusals(deployment: Replicated) -> int:
    return sum(rooms.log.count("the store takes no writes") for rooms in deployment.cluster.rooms)


def _signal(victims: Sequence[Process], kind: Kind) -> None:
    for victim in victims:
        if kind is Kind.SIGTERM:
            victim.stop()
        elif kind is Kind.SIGSTOP:
            victim.freeze()
        else:
            victim.kill()
        if kind is Kind.LOST_VOLUME:
            assert isinstance(victim, NatsNode)
            victim.wipe()


def _start_or_thaw(victims: Sequence[Process]) -> None:
    for victim in victims:
        if victim.running:
            victim.thaw()
        else:
            victim.start(wait=False)
    _wait_ready(victims)


def _wait_ready(processes: Sequence[Process]) -> None:
    for process in processes:
        process.wait_ready()
