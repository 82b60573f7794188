"""The rooms service as a gateway sees it, with every answer given by the test."""

import asyncio

from fleetfire.server.tasks import Tasks
from fleetfire_gateway.sockets.feeds import Feeds

CODE = "ABC234"


def events(first, last, at=0):
    return [f'{{"type":"AWAY","n":{n},"at":{at}}}' for n in range(first, last + 1)]


async def settle():
    """Let every task run until it waits for the test."""
    for _ in range(20):
        await asyncio.sleep(0)


class ScriptedRooms:
    def __init__(self):
        self.asked = []
        self.outages = 0
        self.tasks = Tasks()
        self.feeds = Feeds(self, self.tasks)

    def ask(self, request, expected, *, patience=None):
        self.asked.append((request, answer := asyncio.get_running_loop().create_future()))
        return answer

    async def answer(self, reply):
        """Answer the one request that is open, and return that request."""
        await settle()
        [(request, answer)], self.asked = self.asked, []
        (answer.set_exception if isinstance(reply, Exception) else answer.set_result)(reply)
        await settle()
        return request
