"""Playing one seat with the real client, at a person's pace."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from benchmarks.chaos.evidence import RecordedGame
from benchmarks.chaos.recorder import seat_sockets
from fleetfire import ClientError, Connection, Ended, Player, Refused, Server, Ticket, Unreachable
from fleetfire.client.secret import Secret
from fleetfire.games.moves import Move
from fleetfire.protocol.events import Event, Fired


class Break(Exception):
    """Both players of a relaxed game put their phones away for a while."""


@dataclass
class SharedState:
    """What all the seats of a run share."""

    server: Server
    pause_seconds: float
    players: set["PacedPlayer"] = field(default_factory=set)
    is_finishing: bool = False
    may_leave: asyncio.Event = field(default_factory=asyncio.Event)


class Seat:
    """It outlasts its connections, as what a browser saves does."""

    def __init__(
        self,
        shared: SharedState,
        game: RecordedGame,
        ticket: Ticket,
        wants_break: Callable[[], bool] = lambda: False,
    ) -> None:
        self.shared = shared
        self.wants_break = wants_break
        self.secret: Secret | None = None
        self._game = game
        self._ticket = ticket

    async def play(self) -> None:
        """Play until the room closes. Raises `Break`."""
        seat_sockets.set(self._game.seats.setdefault(self._ticket.seat, []))
        try:
            await self._play_on_socket(await self._connect())
        except ClientError as failure:
            self._game.failure = repr(failure)

    async def _play_on_socket(self, connection: Connection) -> None:
        player = PacedPlayer(connection, self)
        self.shared.players.add(player)
        try:
            await player.play()
            self.shared.players.discard(player)
            if self._ticket.seat == "host":
                await self.shared.may_leave.wait()
                with suppress(Ended, Refused):
                    await connection.leave()
            async for _ in connection:
                pass
        finally:
            self.shared.players.discard(player)
            await connection.close()

    async def _connect(self) -> Connection:
        """A client that has never been welcomed soon reports the server unreachable. Its user tries again."""
        while True:
            connection = self.shared.server.connect(self._ticket)
            with suppress(Unreachable):
                await connection.open()
                return connection


class PacedPlayer(Player):
    def __init__(self, connection: Connection, seat: Seat) -> None:
        super().__init__(connection, "medium")
        self._own = seat
        self.saw_shot_at = 0.0

    def notice(self, event: Event) -> None:
        if isinstance(event, Fired):
            self.saw_shot_at = time.monotonic()

    async def keep(self, round_number: int, secret: Secret) -> Secret:
        self._own.secret = secret
        return secret

    async def recall(self, round_number: int) -> Secret | None:
        return self._own.secret

    async def move(self) -> Move:
        shared = self._own.shared
        due = time.monotonic() + shared.pause_seconds
        move = await super().move()
        await asyncio.sleep(due - time.monotonic())
        if shared.is_finishing:
            await self.connection.resign()
            # The end of the round cancels this.
            await asyncio.Future()
        if self._own.wants_break():
            raise Break
        return move
