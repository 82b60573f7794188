"""Tables at which one game follows another, and bots who play one tournament after another."""

import asyncio
import itertools
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from random import Random
from typing import TypeVar

from benchmarks.chaos.evidence import Json, RecordedGame
from benchmarks.chaos.seats import Break, Seat, SharedState
from devtools import eventually
from fleetfire import Entrant, Refused, Server, Ticket, Unreachable

T = TypeVar("T")

# Of different lengths, so that some game is beginning or ending at every moment.
RULES: tuple[dict[str, int], ...] = ({}, {"salvo": 2}, {"salvo": 3})
# Short games, so that much of a tournament's time goes on beginning and counting them.
SHORT = {"size": 5, "fleet": [{"ship": "CRUISER", "shape": ["***"]}, {"ship": "BOAT", "shape": ["**"]}]}
AI_SHARE = 0.3
RELAXED_SHARE = 0.2
BREAK_CHANCE = 0.1
# In pauses. At the usual pace it is long enough for the AI to leave, so that the room falls asleep.
BREAK_LENGTH = 3
_RETRY_SECONDS = 0.25
_LOOK_SECONDS = 0.05
_SEATING_SECONDS = 90


class Players:
    def __init__(
        self, server: Server, *, seed: int, pause_seconds: float, clocks: tuple[float, ...], relaxed: bool
    ) -> None:
        self.games: list[RecordedGame] = []
        # As the server described each at its end.
        self.tournaments: list[Json] = []
        self.retries = 0
        self._shared = SharedState(server, pause_seconds)
        self._shared.may_leave.set()
        self._server = server
        self._seed = seed
        self._clocks = clocks
        self._relaxed_share = RELAXED_SHARE if relaxed else 0
        self._tables: list[asyncio.Task[None]] = []
        # No two hosts share a name, so the store shows a request that has opened two rooms.
        self._names = (f"Player {number}" for number in itertools.count())

    async def start(self, tables: int, bots: int) -> None:
        """Over the length of a few pauses, so that the games do not move in step."""
        if bots:
            self._tables.append(asyncio.create_task(self._play_tournaments(bots)))
        for number in range(tables):
            self._tables.append(asyncio.create_task(self._play_games(Random(f"{self._seed}:{number}"))))
            await asyncio.sleep(5 * self._shared.pause_seconds / tables)
        # On a crowded machine the faults could otherwise be over before anyone has sat down.
        await eventually(
            lambda: sum(player.saw_shot_at > 0 for player in self._shared.players) >= tables,
            timeout=_SEATING_SECONDS,
            what="the tables to begin",
        )

    async def play_on(self, *, within: float) -> None:
        """Wait until each player has seen another shot. The checker will find any that never does."""
        since, players = time.monotonic(), set(self._shared.players)
        while time.monotonic() < since + within:
            if all(player.saw_shot_at > since for player in players & self._shared.players):
                return
            await asyncio.sleep(_LOOK_SECONDS)

    @asynccontextmanager
    async def keeping_rooms_open(self) -> AsyncIterator[None]:
        self._shared.may_leave.clear()
        yield
        self._shared.may_leave.set()

    async def finish(self, *, within: float) -> list[str]:
        """Whoever is next to fire resigns. Returns what went wrong outside any game."""
        self._shared.is_finishing = True
        done, stuck = await asyncio.wait(self._tables, timeout=within)
        for table in stuck:
            table.cancel()
        await asyncio.gather(*stuck, return_exceptions=True)
        broken = [f"A table failed: {error!r}" for table in done if (error := table.exception())]
        return broken + [f"{len(stuck)} tables never finished."] * bool(stuck)

    async def _play_games(self, rng: Random) -> None:
        while not self._shared.is_finishing:
            is_relaxed = rng.random() < self._relaxed_share
            tickets = await self._open_room(rng, is_relaxed)
            game = RecordedGame(tickets[0].room_code, began=time.monotonic())
            self.games.append(game)
            wants_break = partial(_happens, rng, BREAK_CHANCE if is_relaxed else 0)
            seats = [Seat(self._shared, game, ticket, wants_break) for ticket in tickets]
            while game.ended is None:
                try:
                    async with asyncio.TaskGroup() as playing:
                        for seat in seats:
                            playing.create_task(seat.play())
                    game.ended = time.monotonic()
                except* Break:
                    await asyncio.sleep(BREAK_LENGTH * self._shared.pause_seconds)
                    game.returns.append(time.monotonic())

    async def _open_room(self, rng: Random, is_relaxed: bool) -> list[Ticket]:
        against_ai = rng.random() < AI_SHARE
        clock = None if is_relaxed else rng.choice((None, *self._clocks))
        create = partial(
            self._server.create,
            rules=rng.choice(RULES),
            name=next(self._names),
            ai=rng.choice(("medium", "hard")) if against_ai else None,
            turn_seconds=clock,
            read_seconds=clock,
            verified=rng.choice((False, True)),
            pace="relaxed" if is_relaxed else "live",
            key=_new_key(),
        )
        host = await self._retry(create)
        if against_ai:
            return [host]
        return [host, await self._retry(partial(self._server.join, host.room_code, key=_new_key()))]

    async def _play_tournaments(self, bots: int) -> None:
        while not self._shared.is_finishing:
            create = partial(
                self._server.create_tournament, rules=SHORT, turn_seconds=max(self._clocks), key=_new_key()
            )
            tournament = await self._retry(create)
            entrants = [
                await self._retry(partial(tournament.enter, next(self._names), bot=True, key=_new_key()))
                for _ in range(bots)
            ]
            await self._retry(tournament.start)
            games: dict[str, RecordedGame] = {}
            await asyncio.gather(*(self._play_matches(entrant, games) for entrant in entrants))
            self.tournaments.append((await self._retry(tournament.look_up)).model_dump(mode="json"))

    async def _play_matches(self, entrant: Entrant, games: dict[str, RecordedGame]) -> None:
        async for ticket in entrant.games():
            if (game := games.get(ticket.room_code)) is None:
                game = games[ticket.room_code] = RecordedGame(ticket.room_code, in_tournament=True)
                self.games.append(game)
            # Once both know of it.
            game.began = time.monotonic()
            await Seat(self._shared, game, ticket).play()
            game.ended = time.monotonic()

    async def _retry(self, request: Callable[[], Awaitable[T]]) -> T:
        """As a user would who is told that the server is away, or full."""
        while True:
            try:
                return await request()
            except (Unreachable, Refused) as error:
                if isinstance(error, Refused) and error.code != "room-cap":
                    raise
            self.retries += 1
            await asyncio.sleep(_RETRY_SECONDS)


def _happens(rng: Random, chance: float) -> bool:
    return rng.random() < chance


def _new_key() -> str:
    return secrets.token_urlsafe()
