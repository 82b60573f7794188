"""A gateway that beats and is answered, but has missed the event that began a clock."""

import asyncio

import pytest

from fleetfire.server.rpc.messages import Push
from tests.simulation.test_simulation import OPTIONS, run
from tests.simulation.world import World

TURN_MS = 5000


async def next_of(wire, kind):
    while (frame := await wire.received.get())["type"] != kind:
        assert frame["type"] != "FINISHED"
    return frame


@pytest.mark.parametrize("is_lost", [True, False])
def test_clock_starts_again_only_if_its_seat_was_not_told_of_it(is_lost, monkeypatch):
    async def simulate(seed):
        world = World(seed, recovery_grace_seconds=0)
        world.weather.stormy = False
        await world.start(replicas=2, gateways=2)
        code = await world.open_room("room", OPTIONS | {"readSeconds": TURN_MS / 1000, "verified": False})
        host, guest = wires = [gateway.dial(code) for gateway in world.gateways]
        for seat, wire in zip(("host", "guest"), wires, strict=True):
            wire.say("HELLO", token=f"room {seat}")
            wire.say("READY", id=1)
        await asyncio.sleep(5)
        feeds = world.gateways[1].uplink.feeds
        deliver = feeds.receive
        feeds.receive = lambda push: (
            deliver(push) if not (is_lost and isinstance(push, Push) and push.events) else None
        )
        host.say("FIRE", id=2, cells=["A1"])

        fired = await next_of(guest, "FIRED")
        feeds.receive = deliver
        told_at = world.gateways[1].uplink.clock.now()
        finished = await next_of(host, "FINISHED")
        await world.stop()
        return fired["at"], told_at, finished["at"]

    fired_at, told_at, finished_at = run(1, monkeypatch, simulate)
    assert (told_at - fired_at > TURN_MS / 2) == is_lost
    assert TURN_MS - 100 <= finished_at - told_at < TURN_MS + 1500
