"""A room in which the bridge holds both seats."""

import asyncio
from collections.abc import Callable

import structlog

from fleetfire import ClientError, Connection, Ended, Server, Table
from fleetfire.games.board import Cell
from fleetfire.games.seats import Seat
from fleetfire.server.tasks import Tasks
from fleetfire_bridges.leaving import seated
from fleetfire_bridges.restores import MovesLost, unless_restored

log = structlog.get_logger(__name__)

PLAYERS: dict[Seat, str] = {"host": "Player 1", "guest": "Player 2"}


class SharedRoom:
    """Opens in the background, and is left when its game ends. Then `on_left` is called."""

    def __init__(
        self, server: Server, turn_seconds: float, tasks: Tasks, on_left: Callable[[], None]
    ) -> None:
        self.table = Table("host")
        self.mover: Seat = "host"
        self._seats: dict[Seat, Connection] = {}
        self._trouble: ClientError = Ended("This game has been closed.")
        self._changed = asyncio.Event()
        self._is_unwanted = False
        self._holding = tasks.spawn(self._hold(server, turn_seconds))
        self._holding.add_done_callback(lambda _: on_left())
        self._holding.add_done_callback(lambda _: self._changed.set())

    @property
    def over(self) -> bool:
        return self.table.round.over or self._holding.done()

    @property
    def has_lost_moves(self) -> bool:
        return isinstance(self._trouble, MovesLost)

    async def opened(self) -> None:
        await self._until(lambda: self.table.next is not None)

    async def draw(self, start: Cell, end: Cell) -> None:
        """Return once the table shows what follows from the line. Raises `Refused` for an illegal one."""
        drew = await self._seats[self.mover].draw(start, end)
        table = self.table
        await self._until(lambda: table.n >= drew.n and (table.next is not None or table.round.over))

    def leave(self) -> None:
        self._is_unwanted = True
        # Cancelled before it has its seats, it could not leave them. A second time would cut that short.
        if self._seats and not self.over and not self._holding.cancelling():
            self._holding.cancel()

    async def _hold(self, server: Server, turn_seconds: float) -> None:
        try:
            ticket = await server.create("line", name=PLAYERS["host"], turn_seconds=turn_seconds)
            async with (
                seated(server, ticket) as host,
                seated(server, await server.join(ticket.room_code, name=PLAYERS["guest"])) as guest,
            ):
                if self._is_unwanted:
                    return
                log.info("game bridged", room=ticket.room_code)
                self._seats = {"host": host, "guest": guest}
                async for event in host:
                    self.table.apply(unless_restored(event))
                    if event.next is not None:
                        (self.mover,) = event.next.seats
                    self._changed.set()
                    if self.table.round.over:
                        break
        except ClientError as error:
            log.warning("game given up", reason=str(error))
            self._trouble = error

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            if self._holding.done():
                raise self._trouble
            self._changed.clear()
            await self._changed.wait()
