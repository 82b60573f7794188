"""The AI in a seat: its pace, its rematches, and where it keeps its fleet."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import structlog

from fleetfire.client.connection import Connection
from fleetfire.client.player import Player
from fleetfire.client.secret import Secret
from fleetfire.client.server import Server
from fleetfire.games.moves import Move
from fleetfire.games.naval.fleet import Fleet
from fleetfire.protocol.events import Event, Restored
from fleetfire_ai.fleets import Fleets
from fleetfire_ai.thinking import Thinking

log = structlog.get_logger(__name__)

# Outlasts the reload of a page.
LINGER_SECONDS = 2


@dataclass(frozen=True)
class SeatResources:
    """What all of a replica's seats share."""

    server: Server
    fleets: Fleets
    thinking: Thinking
    move_delay_seconds: float


class Unneeded(Exception):
    """The room is relaxed, its person is away, and nothing is awaited of the AI."""


class AiPlayer(Player):
    always_reveals = True

    def __init__(
        self, connection: Connection, resources: SeatResources, level: str, fleet_key: str, *, inherited: bool
    ) -> None:
        super().__init__(connection)
        self._resources = resources
        self._level = level
        self._fleet_key = fleet_key
        self._rematch_offered = asyncio.Event()
        # Its opponent has already waited for the replica before this one.
        self._is_late = inherited
        self._leaving: asyncio.Timeout | None = None

    @asynccontextmanager
    async def until_unneeded(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(None) as self._leaving:
                yield
        except TimeoutError:
            if self._leaving and self._leaving.expired():
                raise Unneeded from None
            raise

    def notice(self, event: Event) -> None:
        table, leaving = self.table, self._leaving
        if leaving and not leaving.expired() and table.n and table.opened.pace == "relaxed":
            is_idle = "host" in table.away and table.duty is None
            leaving.reschedule(asyncio.get_running_loop().time() + LINGER_SECONDS if is_idle else None)
        if isinstance(event, Restored):
            log.warning("AI goes on from an earlier copy of its room", room=self.connection.room_code)
        if self.table.round.rematch_offers:
            self._rematch_offered.set()
        else:
            self._rematch_offered.clear()

    async def place(self) -> Fleet:
        return await self._resources.thinking.place(self._level, self._naval_rules, self.table.round.forecast)

    async def move(self) -> Move:
        clock = asyncio.get_running_loop().time
        due = clock() + (0 if self._is_late else self._delay_seconds())
        self._is_late = False
        move = await self._resources.thinking.move(self._level, self.table.view)
        await asyncio.sleep(due - clock())
        return move

    async def again(self) -> bool:
        """It never asks first, and always accepts."""
        return await self._rematch_offered.wait()

    async def keep(self, round_number: int, secret: Secret) -> Secret:
        return await self._resources.fleets.keep(self._fleet_key, round_number, secret)

    async def recall(self, round_number: int) -> Secret | None:
        return await self._resources.fleets.recall(self._fleet_key, round_number)

    def _delay_seconds(self) -> float:
        # The delay is for show, and must not lose a game on the clock.
        return min(self._resources.move_delay_seconds, (self.table.opened.turn_seconds or math.inf) / 2)
