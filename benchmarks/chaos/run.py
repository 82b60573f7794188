"""One run, from starting the servers to reading back what they stored."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import uvloop

from benchmarks.chaos.crowd import Crowd
from benchmarks.chaos.deployment import Deployment, deployed
from benchmarks.chaos.evidence import Blow, Evidence
from benchmarks.chaos.faults import SETTLE_SECONDS, Fault, deal
from benchmarks.chaos.stored_log import read_log
from benchmarks.chaos.tap import tapping
from fleetfire import Server


@dataclass(frozen=True)
class Plan:
    tables: int
    faults: Sequence[Fault]
    seed: int
    # Before each shot, for the AI too.
    pause_seconds: float = 1
    # In half of the rooms. Shorter than many of the outages, so that charging one to a player would show.
    clock_seconds: float = 5


def run(plan: Plan, directory: Path, on_blow: Callable[[Blow], None] = lambda _: None) -> Evidence:
    """Every process logs to `directory`. A traceback in any log is an `AssertionError`."""
    with deployed(directory, ai_pause_seconds=plan.pause_seconds) as deployment, tapping():
        return uvloop.run(_play(plan, deployment, on_blow))


async def _play(plan: Plan, deployment: Deployment, on_blow: Callable[[Blow], None]) -> Evidence:
    rng = Random(plan.seed)
    blows = []
    async with Server(deployment.proxy.url, direct=True) as server:
        crowd = Crowd(
            server, seed=plan.seed, pause_seconds=plan.pause_seconds, clock_seconds=plan.clock_seconds
        )
        await crowd.arrive(plan.tables)
        await asyncio.sleep(plan.pause_seconds)
        await crowd.play_on(within=SETTLE_SECONDS)
        for fault in rng.sample(plan.faults, len(plan.faults)):
            blows.append(await deal(fault, deployment, crowd, rng))
            on_blow(blows[-1])
        await crowd.go_home(within=SETTLE_SECONDS)
    log = await read_log(deployment.cluster.nats_urls)
    return Evidence(crowd.games, blows, log, plan.pause_seconds, crowd.false_starts)
