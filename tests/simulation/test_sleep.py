"""Relaxed rooms fall asleep and wake in the same bad weather."""

import asyncio
import os
from collections import Counter

import pytest

from fleetfire.games.seats import SEATS
from fleetfire.server.broker import StreamSpec
from tests.simulation.sailor import RULES, Sailor
from tests.simulation.test_simulation import run, stored_events
from tests.simulation.world import World

WAIT_SECONDS = 90
OPTIONS = {"rules": RULES, "pace": "relaxed", "verified": True}


async def entries(world, name):
    return await world.broker.stream(StreamSpec(name, keeps_limits=True)).keys()


async def note_wakings(world):
    was_awake = set()
    while True:
        awake = set(await entries(world, "awake"))
        world.wakings.update(awake - was_awake)
        was_awake = awake
        await asyncio.sleep(0.5)


async def simulate(seed):
    world = World(seed, relaxed_wait_hours=WAIT_SECONDS / 3600)
    world.wakings = Counter()
    await world.start(replicas=2, gateways=2)
    faults, noting = asyncio.create_task(world.deal_faults()), asyncio.create_task(note_wakings(world))
    forgotten, *codes = [await world.open_room(f"room {number}", OPTIONS) for number in range(4)]
    sailors = [
        Sailor(world, f"room {number}", code, seat, is_relaxed=True)
        for number, code in enumerate(codes, 1)
        for seat in SEATS
    ]
    games = asyncio.gather(*(sailor.play() for sailor in sailors))
    await asyncio.wait([games], timeout=150)
    world.weather.stormy = False
    await asyncio.wait_for(games, 400)
    await faults

    await asyncio.sleep(35)
    world.held_while_asleep = [
        *await entries(world, "awake"),
        *(c for r in world.replicas for c in r._log.cache),
    ]
    await asyncio.sleep(2 * WAIT_SECONDS + 130)
    noting.cancel()
    await world.stop()
    world.forgotten = await stored_events(world.broker, forgotten)
    world.games = [(sailor, await stored_events(world.broker, sailor.code)) for sailor in sailors]
    streams = ("rooms", "relaxed", "relaxed_shares", "awake", "alarms")
    world.left_behind = [key for name in streams for key in await entries(world, name)]
    return world


@pytest.mark.parametrize("seed", range(int(os.environ.get("SIMULATION_SEEDS", 3))))
def test_rooms_that_sleep_and_wake_lose_nothing_and_meet_their_deadlines(seed, monkeypatch):
    world = run(seed, monkeypatch, simulate)

    for sailor, log in world.games:
        assert sailor.seen == log[: len(sailor.seen)]
        assert [event["reason"] for event in log if event["type"] == "FINISHED"] == ["sunk"]
        assert log[-1]["type"] == "CLOSED"
    assert world.wakings.total() > 2 * len(world.wakings)
    assert [event["type"] for event in world.forgotten if event["type"] != "EXTENDED"][-2:] == [
        "FINISHED",
        "CLOSED",
    ]
    assert world.held_while_asleep == []
    assert world.left_behind == []
