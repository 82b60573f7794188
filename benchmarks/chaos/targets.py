"""Which processes, or which links, a fault's target stands for at the moment."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from benchmarks.chaos.deployment import AI_QUEUE, ROOM_LOG, Replicated
from devtools import Fleetfire, NatsNode, Process
from devtools.relay import Relay, Way


class Link(NamedTuple):
    relay: Relay
    # The way that leads from the victim.
    outward: Way

    @property
    def inward(self) -> Way:
        return "down" if self.outward == "up" else "up"


def victims_of(target: str, deployment: Replicated, rng: Random) -> Sequence[Process]:
    cluster, nats = deployment.cluster, deployment.nats
    match target:
        case "gateway":
            return [rng.choice(cluster.gateways)]
        case "rooms":
            return [rng.choice(cluster.rooms)]
        case "ai":
            return [max(cluster.ai, key=_seats_held)]
        case "nats-leader":
            return [nats.leader(ROOM_LOG)]
        case "nats-other":
            leader, queue_leader = nats.leader(ROOM_LOG), nats.leader(AI_QUEUE)
            follower = rng.choice([node for node in nats.nodes if node is not leader])
            return [follower if queue_leader is leader else queue_leader]
        case "nats":
            return nats.nodes
        case "nginx":
            return [deployment.proxy]
    assert target == "everything"
    return deployment.processes


def links_of(target: str, deployment: Replicated, rng: Random) -> tuple[Process, list[Link]]:
    """For a target such as `rooms/nats`: one victim, and its links to all that the second name stands for."""
    near, far = target.split("/")
    [victim] = victims_of(near, deployment, rng)
    others = victims_of("nats" if far == "peers" else far, deployment, rng)
    links = []
    for other in others:
        if isinstance(victim, NatsNode) and isinstance(other, NatsNode):
            links += (
                [Link(*each) for each in deployment.nats.links(victim, other)] if other is not victim else []
            )
        elif (victim, other) in deployment.relays:
            links.append(Link(deployment.relays[victim, other], "up"))
        else:
            links.append(Link(deployment.relays[other, victim], "down"))
    return victim, links


def _seats_held(ai: Fleetfire) -> float:
    """A replica that has just come back holds next to none, and its death would prove little."""
    return ai.metric("fleetfire_ai_seats") if ai.running else 0
