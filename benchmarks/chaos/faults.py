"""Which faults a run deals, and how each is dealt and then undone."""

import asyncio
import time
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from benchmarks.chaos.crowd import Crowd
from benchmarks.chaos.deployment import Deployment
from benchmarks.chaos.evidence import Blow
from devtools import Process

ROOM_LOG = "fleetfire-stream-rooms"
AI_QUEUE = "fleetfire-queue-ai_seats"

# A victim stays down until every game has gone on without it, but no longer than this.
LONGEST_ABSENCE_SECONDS = 20
# With one proxy there is no going on without it. To a room its absence looks like the players' own.
PROXY_FREEZE_SECONDS = 2
SETTLE_SECONDS = 60
CALM_SECONDS = 5


class Fault(NamedTuple):
    target: str
    signal: str
    # Saves the time of a start, in a run that strikes no other process of that kind.
    for_good: bool = False


CALM = Fault("nothing", "none")

# How many of SIGTERM, SIGKILL and SIGSTOP each target gets.
_COUNTS = {
    "gateway": (2, 3, 1),
    "rooms": (2, 3, 2),
    "ai": (2, 2, 1),
    "nats-leader": (2, 3, 1),
    "nats-other": (2, 2, 1),
    "nginx": (1, 1, 1),
    "everything": (0, 1, 0),
}
FULL_SCHEDULE = tuple(
    Fault(target, signal)
    for target, counts in _COUNTS.items()
    for signal, count in zip(("SIGTERM", "SIGKILL", "SIGSTOP"), counts, strict=True)
    for _ in range(count)
)


async def deal(fault: Fault, deployment: Deployment, crowd: Crowd, rng: Random) -> Blow:
    """Return when the victims are back in service and every game has moved since."""
    victims = await asyncio.to_thread(_victims, fault.target, deployment, rng)
    at = time.monotonic()
    await asyncio.to_thread(_strike, victims, fault.signal)
    if fault == CALM:
        await asyncio.sleep(CALM_SECONDS)
    elif deployment.proxy not in victims:
        await crowd.play_on(within=LONGEST_ABSENCE_SECONDS)
        # The first shot may have been on its way already.
        await crowd.play_on(within=at + LONGEST_ABSENCE_SECONDS - time.monotonic())
    elif fault.signal == "SIGSTOP":
        await asyncio.sleep(PROXY_FREEZE_SECONDS)
    if not fault.for_good:
        await asyncio.to_thread(_revive, victims)
    await crowd.play_on(within=SETTLE_SECONDS)
    return Blow(fault.target, fault.signal, at, time.monotonic())


def _victims(target: str, deployment: Deployment, rng: Random) -> Sequence[Process]:
    cluster = deployment.cluster
    match target:
        case "gateway":
            return [rng.choice(cluster.gateways)]
        case "rooms":
            return [rng.choice(cluster.rooms)]
        case "ai":
            return [max(cluster.ai, key=_seats_held)]
        case "nats-leader":
            return [deployment.leader(ROOM_LOG)]
        case "nats-other":
            leader, queue_leader = deployment.leader(ROOM_LOG), deployment.leader(AI_QUEUE)
            follower = rng.choice([node for node in cluster.nats_nodes if node is not leader])
            return [follower if queue_leader is leader else queue_leader]
        case "nginx":
            return [deployment.proxy]
        case "everything":
            return deployment.processes
    return []


def _seats_held(ai: Process) -> int:
    """A replica that has just come back holds next to none, and its death would prove little."""
    log: str = ai.log.rpartition('"starting"')[2]
    return log.count("AI took its seat") - log.count("AI finished") - log.count("AI seat has passed")


def _strike(victims: Sequence[Process], signal: str) -> None:
    for victim in victims:
        if signal == "SIGTERM":
            victim.stop()
        elif signal == "SIGKILL":
            victim.kill()
        else:
            victim.freeze()


def _revive(victims: Sequence[Process]) -> None:
    for victim in victims:
        if victim.running:
            victim.thaw()
        else:
            victim.start(wait=False)
    for victim in victims:
        victim.wait_ready()
