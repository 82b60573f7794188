"""Processes with wrong clocks come and go. Time is virtual."""

import asyncio
import functools
from types import SimpleNamespace

import pytest
from structlog.testing import capture_logs

from fleetfire.server.broker.embedded import EmbeddedBroker
from fleetfire.server.rpc.shared_clock import SharedClock
from fleetfire_gateway.uplink import Uplink
from tests.simulation.bad_network import BadNetwork, Weather
from tests.simulation.virtual_time import VirtualTimeLoop, virtual_now

OFF = 300_000


def in_virtual_time(test):
    @functools.wraps(test)
    def run(**arguments):
        with asyncio.Runner(loop_factory=VirtualTimeLoop) as runner:
            runner.run(test(**arguments))

    return run


async def start(broker, name, skew=0):
    host = SimpleNamespace(skew=skew)
    clock = SharedClock(broker, name, lambda: virtual_now() + host.skew)
    clock.host = host
    await clock.start()
    await clock.is_set.wait()
    return clock


def errors(*clocks):
    return [clock.now() - virtual_now() for clock in clocks]


@pytest.mark.parametrize("name", ["a", "z"])
@pytest.mark.parametrize("skew", [OFF, -OFF])
@in_virtual_time
async def test_newcomer_takes_the_time_before_it_serves_and_a_tie_moves_nobody(name, skew):
    broker = EmbeddedBroker()
    first = await start(broker, "m")
    await asyncio.sleep(2)
    newcomer = await start(broker, name, skew)
    for _ in range(40):
        assert errors(first, newcomer) == [0, 0]
        await asyncio.sleep(0.25)
    await first.stop()
    await asyncio.sleep(20)
    assert errors(newcomer, await start(broker, "n")) == [0, 0]


@in_virtual_time
async def test_majority_outvotes_the_first_and_each_spell_of_skew_is_logged_once():
    broker = EmbeddedBroker()
    with capture_logs() as logs:
        wrong = await start(broker, "a", OFF)
        clocks = [wrong, await start(broker, "b"), await start(broker, "c")]
        for skew in (OFF, 0, -OFF):
            wrong.host.skew = skew
            await asyncio.sleep(20)
            assert errors(*clocks) == [0, 0, 0]
    assert [line.get("seconds_ahead") for line in logs] == [300, None, -300]


@pytest.mark.parametrize("stepped", [0, 2])
@in_virtual_time
async def test_clock_that_is_set_is_not_believed_for_a_moment_unless_the_others_are_set_too(stepped):
    broker = EmbeddedBroker()
    clocks = [await start(broker, name) for name in "abc"]
    await asyncio.sleep(2)
    for skew in (OFF, -OFF, 2000, 0):
        clocks[stepped].host.skew = skew
        for _ in range(30):
            assert errors(*clocks) == [0, 0, 0]
            await asyncio.sleep(0.1)
    for clock in clocks:
        clock.host.skew = OFF
    await asyncio.sleep(3)
    assert errors(*clocks) == [OFF] * 3


@in_virtual_time
async def test_delays_and_losses_are_not_taken_for_skew():
    broker, weather = EmbeddedBroker(), Weather(seed=1)
    clocks = [await start(BadNetwork(broker, weather, name), name) for name in "abc"]
    for _ in range(400):
        await asyncio.sleep(0.25)
        assert errors(*clocks) == [0, 0, 0]
    assert weather.dealt["delayed"]


@in_virtual_time
async def test_gateway_notices_once_that_the_time_which_it_told_its_sockets_was_wrong():
    broker = EmbeddedBroker()
    uplink = Uplink(broker, lambda: virtual_now() + OFF)
    await uplink.start()

    async def jumps_within(seconds):
        jumps = 0
        for _ in range(seconds * 4):
            await asyncio.sleep(0.25)
            jumps += uplink.take_clock_jump()
        return jumps

    await start(broker, "a")
    await asyncio.sleep(2)
    await start(broker, "b", OFF)
    assert await jumps_within(10) == 0
    await start(broker, "c"), await start(broker, "d")
    assert await jumps_within(10) == 1
    await uplink.stop()
