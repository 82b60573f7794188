"""When an unanswered request is sent again. Time is virtual."""

import asyncio

from fleetfire.server.broker.memory import MemoryBroker
from fleetfire.server.rpc.client import RoomsClient
from fleetfire.server.rpc.messages import ANY_REPLICA, Act, Done, Look
from tests.simulation.virtual_time import VirtualTimeLoop


def copies_sent(request, *, seconds):
    async def ask_nobody():
        broker, copies = MemoryBroker(), []
        await broker.subscribe(ANY_REPLICA, copies.append)
        caller = RoomsClient(broker)
        await caller.start()
        answer = caller.ask(request, Done)
        await asyncio.sleep(seconds)
        answer.cancel()
        await caller.stop()
        return len(copies)

    with asyncio.Runner(loop_factory=VirtualTimeLoop) as runner:
        return runner.run(ask_nobody())


def test_lost_move_is_sent_again_quickly_and_then_ever_more_slowly():
    move = Act("ABC234", "host", connection=1, serial=1, command="{}")
    assert copies_sent(move, seconds=0.75) == 4
    assert copies_sent(move, seconds=8) == 7


def test_request_that_counts_against_a_limit_is_not_repeated_in_haste():
    assert copies_sent(Look("ABC234", "::1"), seconds=0.75) == 1
