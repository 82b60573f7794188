"""A seat that a bridge holds for one of its clients."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fleetfire import ClientError, Connection, Server, Ticket
from fleetfire_bridges.bridge import FAREWELL_SECONDS


@asynccontextmanager
async def seated(server: Server, ticket: Ticket) -> AsyncIterator[Connection]:
    """Leaves on the way out: nobody else has the ticket, so the room would only wait in vain."""
    async with server.connect(ticket) as connection:
        try:
            yield connection
        finally:
            with suppress(ClientError, TimeoutError):
                async with asyncio.timeout(FAREWELL_SECONDS):
                    await connection.leave()
