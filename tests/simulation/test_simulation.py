"""Three rooms replicas and two gateways, killed at random, on a network that drops, repeats and delays.

SIMULATION_SEEDS=500 runs more of it.
"""

import asyncio
import json
import os
import secrets
from random import Random

import pytest
from structlog.testing import capture_logs

from fleetfire.games.seats import SEATS
from fleetfire.server.broker import StreamSpec
from fleetfire.server.lanes import Lanes
from fleetfire_rooms.storage.room_log import RoomLog
from tests.simulation.sailor import RULES, Sailor
from tests.simulation.virtual_time import VirtualTimeLoop
from tests.simulation.world import World

ROOMS = 6
OPTIONS = {"rules": RULES, "turnSeconds": 90, "readSeconds": 90, "verified": True}
EVENT_OF = {
    "READY": "READIED",
    "FIRE": "FIRED",
    "REPORT": "REPORTED",
    "REVEAL": "REVEALED",
    "CHAT": "CHATTED",
}


async def stored_events(broker, code):
    log = RoomLog(broker)
    return [json.loads(event) for event in await log.history.after(await log.load(code), 0)]


async def play_a_room(world, number):
    """In room 0 the host stops playing, so that a deadline has to fire."""
    code = await world.open_room(f"room {number}", OPTIONS)
    naps = {"host": 3} if number == 0 else {}
    sailors = [
        Sailor(world, f"room {number}", code, seat, falls_asleep_after=naps.get(seat)) for seat in SEATS
    ]
    await asyncio.gather(*(sailor.play() for sailor in sailors))
    return sailors


async def simulate(seed):
    world = World(seed)
    await world.start(replicas=3, gateways=2)
    faults = asyncio.create_task(world.deal_faults())
    games = asyncio.gather(*(play_a_room(world, number) for number in range(ROOMS)))
    await asyncio.wait([games], timeout=200)
    world.weather.stormy = False
    rooms = await asyncio.wait_for(games, 400)
    await faults
    # Everyone has gone, so every room should close and give its place back.
    await asyncio.sleep(220)
    await world.stop()
    world.rooms = [(sailors, await stored_events(world.broker, sailors[0].code)) for sailors in rooms]
    world.places = [await world.broker.stream(StreamSpec(name)).size() for name in ("cap", "shares")]
    world.codes = await world.broker.stream(StreamSpec("archive")).keys()
    return world


def run(seed, monkeypatch, simulate=simulate):
    names = Random(seed)
    monkeypatch.setattr(secrets, "token_hex", lambda size: names.randbytes(size).hex())
    # A real thread would finish at a different virtual moment in each run.
    monkeypatch.setattr(Lanes, "run", lambda _lanes, _briefly, in_full: asyncio.to_thread(in_full))
    with capture_logs() as logs, asyncio.Runner(loop_factory=VirtualTimeLoop) as runner:
        world = runner.run(simulate(seed))
    assert [line for line in logs if line["log_level"] == "error"] == []
    return world


@pytest.mark.parametrize("seed", range(int(os.environ.get("SIMULATION_SEEDS", 8))))
def test_no_move_is_lost_or_doubled_and_nobody_pays_for_our_faults(seed, monkeypatch):
    world = run(seed, monkeypatch)

    for number, (sailors, log) in enumerate(world.rooms):
        assert [event["n"] for event in log] == list(range(1, len(log) + 1))
        (finished,) = [event for event in log if event["type"] == "FINISHED"]
        assert finished["reason"] == ("timed_out" if number == 0 else "sunk")
        assert number > 0 or finished["winner"] == "guest"
        assert log[-1]["type"] == "CLOSED"
        for sailor in sailors:
            assert sailor.seen == log[: len(sailor.seen)]
            applied = [(e["id"], e["type"]) for e in log if e.get("seat") == sailor.seat and "id" in e]
            meant = [
                (n, EVENT_OF[sent["kind"]]) for n, sent in sailor.sent.items() if n not in sailor.refused
            ]
            # A last command may have been on its way when the game ended.
            assert applied in (meant, meant[:-1])
    assert len(world.codes) == ROOMS
    assert world.places == [0, 0]
    assert all(world.weather.dealt[fault] for fault in ("dropped", "repeated", "delayed", "answer lost"))


def test_a_seed_always_tells_the_same_story(monkeypatch):
    first, second = run(1, monkeypatch), run(1, monkeypatch)
    assert [log for _, log in first.rooms] == [log for _, log in second.rooms]
