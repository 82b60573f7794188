"""A bridge leaves every seat that it takes: nobody else has the ticket, so the room would wait in vain."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fleetfire import ClientError, Connection, Server, Ticket

# Leaving a room takes one round trip. Past this, the server is away and will close the room itself.
LEAVE_SECONDS = 3


@asynccontextmanager
async def best_effort() -> AsyncIterator[None]:
    """For the last commands in a room, which may fail and must not take long."""
    with suppress(ClientError, TimeoutError):
        async with asyncio.timeout(LEAVE_SECONDS):
            yield


@asynccontextmanager
async def seated(server: Server, ticket: Ticket) -> AsyncIterator[Connection]:
    """A seat's connection, which leaves on the way out."""
    async with server.connect(ticket) as connection:
        try:
            yield connection
        finally:
            async with best_effort():
                await connection.leave()
