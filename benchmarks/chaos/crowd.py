"""Tables at which one game follows another, played by the real client with its default timing."""

import asyncio
import time
from contextlib import suppress
from random import Random

from benchmarks.chaos.evidence import GameTape
from benchmarks.chaos.tap import seat_tape
from fleetfire import ClientError, Connection, Ended, Player, Refused, Server, Ticket, Unreachable
from fleetfire.games.moves import Move
from fleetfire.protocol.events import Event, Fired

# Of different lengths, so that some game is beginning or ending at every moment.
RULES: tuple[dict[str, int], ...] = ({}, {"salvo": 2}, {"salvo": 3})
AI_SHARE = 0.3
_RETRY_SECONDS = 0.25
_LOOK_SECONDS = 0.05


class _PacedPlayer(Player):
    def __init__(self, connection: Connection, crowd: "Crowd") -> None:
        super().__init__(connection, "medium")
        self._crowd = crowd
        self.saw_shot_at = 0.0

    def notice(self, event: Event) -> None:
        if isinstance(event, Fired):
            self.saw_shot_at = time.monotonic()

    async def move(self) -> Move:
        due = time.monotonic() + self._crowd.pause_seconds
        move = await super().move()
        await asyncio.sleep(due - time.monotonic())
        if self._crowd.going_home:
            await self.connection.resign()
            # The end of the round cancels this.
            await asyncio.Future()
        return move


class Crowd:
    def __init__(self, server: Server, *, seed: int, pause_seconds: float, clock_seconds: float) -> None:
        self.pause_seconds = pause_seconds
        self.games: list[GameTape] = []
        self.false_starts = 0
        self.going_home = False
        self._server = server
        self._seed = seed
        self._clock_seconds = clock_seconds
        self._tables: list[asyncio.Task[None]] = []
        self._players: set[_PacedPlayer] = set()

    async def arrive(self, tables: int) -> None:
        """Over the length of a few pauses, so that the games do not move in step."""
        for number in range(tables):
            self._tables.append(asyncio.create_task(self._keep_table(Random(f"{self._seed}:{number}"))))
            await asyncio.sleep(5 * self.pause_seconds / tables)

    async def play_on(self, *, within: float) -> None:
        """Wait until each player has seen another shot. The checker will find any that never does."""
        since, players = time.monotonic(), set(self._players)
        while time.monotonic() < since + within:
            if all(player.saw_shot_at > since for player in players & self._players):
                return
            await asyncio.sleep(_LOOK_SECONDS)

    async def go_home(self, *, within: float) -> None:
        """Whoever is next to fire resigns. A game that cannot end even so is left unfinished."""
        self.going_home = True
        done, stuck = await asyncio.wait(self._tables, timeout=within)
        for table in stuck:
            table.cancel()
        await asyncio.gather(*stuck, return_exceptions=True)
        for table in done:
            table.result()

    async def _keep_table(self, rng: Random) -> None:
        while not self.going_home:
            try:
                tickets = await self._open_room(rng)
            except Unreachable:
                self.false_starts += 1
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            game = GameTape(tickets[0].room_code, began=time.monotonic())
            self.games.append(game)
            try:
                async with asyncio.TaskGroup() as seats:
                    for ticket in tickets:
                        seats.create_task(self._play_seat(game, ticket))
            except* ClientError as failures:
                game.failure = repr(failures.exceptions[0])
            game.ended = time.monotonic()

    async def _open_room(self, rng: Random) -> list[Ticket]:
        against_ai = rng.random() < AI_SHARE
        clock = rng.choice((None, self._clock_seconds))
        host = await self._server.create(
            rules=rng.choice(RULES),
            ai=rng.choice(("medium", "hard")) if against_ai else None,
            turn_seconds=clock,
            read_seconds=clock,
            verified=rng.choice((False, True)),
        )
        return [host] if against_ai else [host, await self._server.join(host.room_code)]

    async def _play_seat(self, game: GameTape, ticket: Ticket) -> None:
        seat_tape.set(game.seats.setdefault(ticket.seat, []))
        connection = await self._connect(ticket)
        player = _PacedPlayer(connection, self)
        self._players.add(player)
        try:
            await player.play()
            if ticket.seat == "host":
                with suppress(Ended, Refused):
                    await connection.leave()
            async for _ in connection:
                pass
        finally:
            self._players.discard(player)
            await connection.close()

    async def _connect(self, ticket: Ticket) -> Connection:
        """A client that has never been welcomed soon reports the server unreachable. Its user tries again."""
        while True:
            connection = self._server.connect(ticket)
            with suppress(Unreachable):
                await connection.open()
                return connection
