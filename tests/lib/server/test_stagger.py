import asyncio

import pytest

from fleetfire.server.stagger import staggered
from tests.simulation.virtual_time import VirtualTimeLoop


@pytest.mark.parametrize(("count", "times"), [(0, []), (2, [0, 1]), (6, [0, 0.5, 1, 1.5, 2, 2.5])])
def test_items_come_a_gap_apart_unless_that_takes_too_long(count, times):
    async def take():
        return [asyncio.get_running_loop().time() async for _ in staggered(range(count), gap=1, within=3)]

    with asyncio.Runner(loop_factory=VirtualTimeLoop) as runner:
        assert runner.run(take()) == pytest.approx(times)
