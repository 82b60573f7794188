"""Players of the Python client, for whole games against a running server."""

import asyncio
from contextlib import asynccontextmanager


@asynccontextmanager
async def seated(server, guest_server=None, game="classic", **options):
    """A new room's ticket, and both of its seats."""
    ticket = await server.create(game, **options)
    guest_server = guest_server or server
    async with (
        server.connect(ticket) as host,
        guest_server.connect(await guest_server.join(ticket.room_code)) as guest,
    ):
        yield ticket, host, guest


async def play_all(*players):
    return await asyncio.gather(*(player.play() for player in players))


def of_type(kind, events):
    return [event for event in events if event.type == kind]
