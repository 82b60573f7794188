"""Noticing that our node cannot reach JetStream while another can.

A node that is cut off from its peers keeps its clients and answers their pings. An election looks the same
from here, except that then no node answers.
"""

import asyncio
from collections.abc import Callable

from fleetfire.server.broker.interface import Misconfigured, Unavailable
from fleetfire.server.broker.nats.api import call
from fleetfire.server.broker.nats.socket import NatsSocket
from fleetfire.server.broker.nats.urls import ServerUrl

_ASK_SECONDS = 1
# Long enough for all the nodes of a sound cluster to hear of a leader that one of them knows.
_SECOND_CHANCE_SECONDS = 0.5


async def find_better_node(socket: NatsSocket, others: Callable[[], list[ServerUrl]]) -> ServerUrl:
    """Return once another node has answered, and ours has failed to both before and after it."""
    while True:
        await asyncio.sleep(_ASK_SECONDS)
        if not others() or await _answers(socket):
            continue
        for address in others():
            if await _would_answer(NatsSocket(address, socket.names)):
                await asyncio.sleep(_SECOND_CHANCE_SECONDS)
                if not await _answers(socket):
                    return address
                break


async def _answers(socket: NatsSocket) -> bool:
    """Only the leader of a majority answers this."""
    try:
        await call(socket, "INFO")
    except Unavailable:
        return False
    return True


async def _would_answer(trial: NatsSocket) -> bool:
    try:
        await trial.open()
        return await _answers(trial)
    except (Unavailable, Misconfigured):
        return False
    finally:
        await trial.close()
