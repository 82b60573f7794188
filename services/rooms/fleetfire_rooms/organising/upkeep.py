"""What a replica does for tournaments unasked: it follows those being played, and removes those expired."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from fleetfire.clock import Millis
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.refusal import Refusal
from fleetfire_rooms.limits.places import Places
from fleetfire_rooms.organising.games import Games
from fleetfire_rooms.organising.telemetry import count_kept
from fleetfire_rooms.organising.tournament_log import TournamentLog
from fleetfire_rooms.room.context import Context
from fleetfire_rooms.storage.records import Damaged, TooNew
from fleetfire_rooms.tournament import progress
from fleetfire_rooms.tournament.state import Moment, TournamentState

# An entrant who asks for its next game is served at once, so only the AI and the absent wait for this.
TICK_SECONDS = 1


class Followed:
    """The tournaments that this replica looks at with each tick, and since when."""

    def __init__(self, context: Callable[[], Context]) -> None:
        self._context = context
        self.since: dict[RoomCode, Millis] = {}

    def note(self, tournament: TournamentState) -> None:
        now, code = self._context().now, tournament.terms.code
        if tournament.phase == "playing" or tournament.to_close or tournament.is_gone(now):
            self.since.setdefault(code, now)
        else:
            self.since.pop(code, None)

    def moment(self, code: RoomCode) -> Moment:
        """One that has only just come to our notice may have been out of reach, as before a restore."""
        context = self._context()
        steady_since = max(context.steady_since, self.since.get(code, context.now))
        return Moment(context.now, context.rng, back_by=steady_since + context.policy.recovery)


class Upkeep:
    def __init__(
        self,
        log: TournamentLog,
        games: Games,
        followed: Followed,
        places: Places,
        is_ours: Callable[[str], bool],
    ) -> None:
        self._log = log
        self._games = games
        self._followed = followed
        self._places = places
        self._is_ours = is_ours

    async def tick(self) -> None:
        steps = [self._step(code) for code in self._followed.since]
        for error in await asyncio.gather(*steps, return_exceptions=True):
            if error is not None and not isinstance(error, Refusal | TooNew):
                raise error

    async def sweep(self, now: Millis) -> None:
        """Find the tournaments that are ours to follow, and free the places of those that are gone."""
        codes, ours = await self._log.codes(), []
        for code in codes:
            if not self._is_ours(code):
                self._followed.since.pop(code, None)
                continue
            with suppress(TooNew, Damaged):
                if tournament := await self._log.find(code):
                    self._followed.note(tournament)
                    ours.append(tournament)
        count_kept(ours)
        await self._places.reconcile(await self._places.holders(), codes, now)

    async def remove(self, code: RoomCode) -> None:
        """Needs no space in the store. What a damaged record cannot name is left to the archive."""
        with suppress(Damaged):
            if tournament := await self._log.find(code):
                await self._games.drop_all(tournament)
        await self._log.purge(code)
        await self._places.give_back_unknown(code)
        self._followed.since.pop(code, None)

    async def _step(self, code: RoomCode) -> None:
        tournament = None
        with suppress(Damaged):
            tournament = await self._log.find(code)
        if tournament is None:
            self._followed.since.pop(code, None)
        elif tournament.is_gone(self._followed.moment(code).now):
            await self.remove(code)
        else:
            tournament = await self._log.change(
                code, lambda stored: progress.tick(stored, self._followed.moment(code))
            )
            await self._games.close_called_off(tournament)
            self._followed.note(await self._games.attend(tournament, tournament.under_way))
