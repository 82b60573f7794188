"""The order of a run, and the measurements themselves."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

from benchmarks.meter import Meter
from benchmarks.peers import fleetfire_leg, node_legs
from benchmarks.peers.figures import Figures, Turn, kb_per_socket, summarise
from benchmarks.peers.leg import Leg, Unsound
from benchmarks.peers.relay_leg import relay

LEGS = {**fleetfire_leg.LEGS, "relay": relay, **node_legs.LEGS}
# A step that overruns by this much has hung.
PATIENCE_SECONDS = 120
# Opening and leaving a room is slow on a crowded machine.
PATIENCE_SECONDS_PER_ROOM = 0.2
# The first rooms also pay for compiled code and for a heap's first growth, so they are left out.
MEMORY_BASE_SHARE = 0.25


@dataclass(frozen=True)
class Plan:
    legs: list[str]
    rooms: int
    repeats: int
    seconds: float
    warm_up_seconds: float
    memory_rooms: int


async def run(plan: Plan, directory: Path, tell: Callable[[str], None]) -> dict[str, Figures]:
    turns = await _take_turns(plan, directory / "speed", tell)
    memory = {}
    if plan.memory_rooms:
        for name in plan.legs:
            tell(f"memory: {name}")
            async with LEGS[name](directory / "memory") as leg:
                memory[name] = await weigh(leg, plan.memory_rooms)
    return {name: summarise(turns[name], turns, memory.get(name, {})) for name in plan.legs}


async def _take_turns(plan: Plan, directory: Path, tell: Callable[[str], None]) -> dict[str, list[Turn]]:
    turns: dict[str, list[Turn]] = {name: [] for name in plan.legs}
    async with AsyncExitStack() as stack:
        legs = {name: await stack.enter_async_context(LEGS[name](directory)) for name in plan.legs}
        for name, leg in legs.items():
            tell(f"warm-up: {name}")
            await take_turn(leg, plan.rooms, plan.warm_up_seconds)
        for repeat in range(plan.repeats):
            # Each repeat starts with another leg, so that none always has the same place.
            first = repeat % len(legs)
            for name in plan.legs[first:] + plan.legs[:first]:
                turn = await take_turn(legs[name], plan.rooms, plan.seconds)
                turns[name].append(turn)
                tell(f"{repeat + 1}/{plan.repeats}: {name}, {turn.cpu_us_per_shot:.0f} µs a shot")
    return turns


async def take_turn(leg: Leg, rooms: int, seconds: float) -> Turn:
    meter = Meter(leg.pids)
    async with asyncio.timeout(seconds + PATIENCE_SECONDS + rooms * PATIENCE_SECONDS_PER_ROOM):
        await leg.seat(rooms)
        answered, before = leg.answered(), meter.read()
        latencies = await leg.play(seconds)
        turn = Turn(meter.read() - before, latencies)
        answered = leg.answered() - answered
        await leg.leave()
    if not answered or answered != turn.shots:
        raise Unsound(f"The players counted {turn.shots} shots, and {'+'.join(leg.pids)} {answered}.")
    return turn


async def weigh(leg: Leg, rooms: int) -> dict[str, float]:
    """The servers must be new: one that has been busy has free memory to reuse."""
    meter = Meter(leg.pids)
    async with asyncio.timeout(PATIENCE_SECONDS + rooms * PATIENCE_SECONDS_PER_ROOM):
        await leg.seat(round(rooms * MEMORY_BASE_SHARE))
        before = meter.read()
        await leg.seat(rooms)
        growth = meter.read() - before
        await leg.leave()
    return kb_per_socket(growth, sockets=2 * rooms)
