"""The pilot's seat, which the bridge shares with the pilot's browser."""

import asyncio
from contextlib import suppress

from fleetfire import ClientError, Connection, Server, Ticket
from fleetfire.games.moves import Move
from fleetfire_bridges.leaving import best_effort


class PilotSeat:
    """A browser may take the seat at any time. The bridge takes it back only when it must."""

    def __init__(self, server: Server, ticket: Ticket) -> None:
        self.ticket = ticket
        self._server = server
        self._connection: Connection | None = None
        self._reading: asyncio.Task[None] | None = None
        self._taking = asyncio.Lock()

    @property
    def is_held(self) -> bool:
        return self._reading is not None and not self._reading.done()

    async def take(self, since: int) -> Connection:
        async with self._taking:
            if self._connection is None or not self.is_held:
                await self.close()
                self._connection = self._server.connect(self.ticket, since=since)
                await self._connection.open()
                self._reading = asyncio.create_task(_read_until_replaced(self._connection))
            return self._connection

    async def send(self, move: Move, since: int) -> None:
        await (await self.take(since)).send(move)

    async def leave(self) -> None:
        try:
            async with best_effort():
                await (await self.take(since=0)).leave()
        finally:
            await self.close()

    async def close(self) -> None:
        if self._connection is not None:
            await self._connection.close()
        if self._reading is not None:
            self._reading.cancel()


async def _read_until_replaced(connection: Connection) -> None:
    # The room is followed from the other seat, which is never taken over.
    with suppress(ClientError):
        async for _ in connection:
            pass
