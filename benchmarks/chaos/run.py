"""One run, from starting the servers to reading back what they stored."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import uvloop

from benchmarks.chaos.deployment import Deployment, Embedded, Replicated
from benchmarks.chaos.evidence import Evidence, Injection
from benchmarks.chaos.faults import SETTLE_SECONDS, Injector
from benchmarks.chaos.players import Players
from benchmarks.chaos.recorder import recording_frames
from benchmarks.chaos.schedule import PARTITIONS, Fault, Kind
from devtools.releases import RELEASES, install
from fleetfire import Server

UPGRADE_FROM = "0.1.0"
# With its three copies. Ample until someone else fills it.
_STORE_BYTES_PER_TABLE = 2_000_000


@dataclass(frozen=True)
class Plan:
    """An upgrade has a run to itself, and so have the kills of the embedded store."""

    tables: int
    faults: Sequence[Fault]
    seed: int
    # The entrants of each tournament.
    bots: int = 6
    # Before each shot, for the AI too.
    pause_seconds: float = 1
    # Shorter than many of the outages, so that charging one to a player would show.
    clocks: tuple[float, ...] = (5, 10)

    def has(self, *kinds: Kind) -> bool:
        return any(fault.kind in kinds for fault in self.faults)


def run(plan: Plan, directory: Path, on_injection: Callable[[Injection], None] = lambda _: None) -> Evidence:
    """Every process logs to `directory`."""
    evidence = None
    try:
        with _deployment_for(plan, directory) as deployment, recording_frames():
            evidence = uvloop.run(_play(plan, deployment, on_injection))
    except AssertionError as error:
        if evidence is None:
            raise
        evidence.complaints.append(str(error))
    return evidence


def _deployment_for(plan: Plan, directory: Path) -> Deployment:
    if plan.has(Kind.EMBEDDED_KILL):
        return Embedded(directory, plan.pause_seconds)
    store_bytes = (plan.tables + plan.bots + 10) * _STORE_BYTES_PER_TABLE
    deployment = Replicated(
        directory,
        plan.pause_seconds,
        separable=plan.has(*PARTITIONS),
        store_bytes=store_bytes if plan.has(Kind.FULL_STORE) else None,
    )
    for service in deployment.cluster.services:
        if plan.has(Kind.SKEW):
            service.skew_clock(0)
        if plan.has(Kind.UPGRADE):
            service.use_python(install(RELEASES[UPGRADE_FROM]).python)
    return deployment


async def _play(plan: Plan, deployment: Deployment, on_injection: Callable[[Injection], None]) -> Evidence:
    rng = Random(plan.seed)
    injections, complaints = [], []
    # The release has neither relaxed rooms nor tournaments.
    is_current = not plan.has(Kind.UPGRADE)
    async with Server(deployment.url, direct=True) as server:
        players = Players(
            server, seed=plan.seed, pause_seconds=plan.pause_seconds, clocks=plan.clocks, relaxed=is_current
        )
        await players.start(plan.tables, plan.bots if is_current else 0)
        await asyncio.sleep(plan.pause_seconds)
        await players.play_on(within=SETTLE_SECONDS)
        injector = Injector(deployment, players, rng)
        for fault in rng.sample(plan.faults, len(plan.faults)):
            try:
                injections.append(await injector.inject(fault))
            except AssertionError as error:
                # What has happened so far is still worth checking.
                complaints.append(f"{fault.target}:{fault.kind} did not end as it should. {error}")
                break
            on_injection(injections[-1])
        complaints += await players.finish(within=SETTLE_SECONDS + 3 * plan.bots * plan.pause_seconds)
    log = await deployment.log.read()
    return Evidence(
        players.games, injections, log, plan.pause_seconds, players.tournaments, players.retries, complaints
    )
