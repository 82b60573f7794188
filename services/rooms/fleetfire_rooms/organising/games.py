"""A tournament's games: opening their rooms, reading their results, and closing those that are called off.

Each step follows from the stored state and is safe to repeat, so any replica can finish what another began.
"""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from msgspec import json

from fleetfire.games.seats import SEATS
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.ai_jobs import AI_SEATS, SeatJob, job_version
from fleetfire.server.broker import Broker
from fleetfire.server.refusal import Refusal
from fleetfire_rooms.opening import KeptRoom, Opener
from fleetfire_rooms.organising.tournament_log import TournamentLog
from fleetfire_rooms.room.seating import newcomer
from fleetfire_rooms.room.state import Result, Room
from fleetfire_rooms.storage.archive import Archive
from fleetfire_rooms.storage.commit import Committer
from fleetfire_rooms.storage.records import Damaged
from fleetfire_rooms.storage.room_log import RoomLog
from fleetfire_rooms.tournament import progress
from fleetfire_rooms.tournament.state import Match, Moment, TournamentState
from fleetfire_rooms.tournament.views import secret_of


class Games:
    def __init__(
        self,
        broker: Broker,
        tournaments: TournamentLog,
        rooms: RoomLog,
        opener: Opener,
        committer: Committer,
        archive: Archive,
        moment: Callable[[RoomCode], Moment],
    ) -> None:
        self._ai_seats = broker.queue(AI_SEATS)
        self._tournaments = tournaments
        self._rooms = rooms
        self._opener = opener
        self._committer = committer
        self._archive = archive
        self._moment = moment

    async def attend(self, tournament: TournamentState, matches: Sequence[Match]) -> TournamentState:
        """Bring these matches, which are under way, up to date with their rooms."""
        code = tournament.terms.code
        rooms = [(match, match.room) for match in matches if match.room]
        found = await asyncio.gather(*(self._result(tournament, match, room) for match, room in rooms))
        results = {room: result for (_, room), result in zip(rooms, found, strict=True) if result}
        latest = tournament
        if results:
            latest = await self._tournaments.change(
                code, lambda stored: progress.note_results(stored, results, self._moment(code))
            )
        for match in matches:
            if match.room is None:
                # A full server, or one in maintenance: the match waits, and no clock runs.
                with suppress(Refusal):
                    latest = await self._open(tournament, match)
        return latest

    async def close_called_off(self, tournament: TournamentState) -> None:
        for room in tournament.to_close:
            with suppress(Refusal):
                await self._committer.close(room)
        if tournament.to_close:
            note = partial(progress.note_closed, rooms=tournament.to_close)
            await self._tournaments.change(tournament.terms.code, note)

    async def drop_all(self, tournament: TournamentState) -> None:
        kept = self._rooms.packed.kept
        for room in {*tournament.to_close, *(room for match in tournament.matches for room in match.games)}:
            if await kept.last(room) is None:
                # Packed now, or it would be packed just after the purge.
                with suppress(Refusal):
                    await self._committer.close(room)
                    await self._archive.add(await self._rooms.load(room))
            await kept.purge(room)

    async def _open(self, tournament: TournamentState, match: Match) -> TournamentState:
        terms, now = tournament.terms, self._moment(tournament.terms.code).now
        players = {
            seat: newcomer(
                each.token_hash, each.name, now, bot=each.kind == "ai", says_bot=each.kind == "bot"
            )
            for seat, each in zip(SEATS, map(tournament.entrant, match.entrants), strict=True)
        }
        opened_by = _game_name(tournament, match)
        wish = KeptRoom(opened_by, terms.game, terms.rules, terms.turn_ms, terms.client, players)
        room = (await self._opener.open_kept(wish)).code
        note = partial(progress.note_room, match_id=match.id, attempt=match.attempt, room=room)
        latest = await self._tournaments.change(terms.code, note)
        if any(player.bot for player in players.values()):
            await self._result(tournament, match, room)
        return latest

    async def _result(
        self, tournament: TournamentState, match: Match, code: RoomCode
    ) -> progress.GameResult | None:
        try:
            stored = await self._rooms.find(code)
        except Damaged:
            return "lost"
        if stored is None or stored.room.setup.opened_by != _game_name(tournament, match):
            return "lost"
        if stored.room.result:
            return _counted_as(stored.room.result)
        await self._summon_ai(tournament, match, stored.room)
        return None

    async def _summon_ai(self, tournament: TournamentState, match: Match, room: Room) -> None:
        """Again and again until it has come, since the queue is in no backup and a replica may die here."""
        for seat, entrant in zip(SEATS, map(tournament.entrant, match.entrants), strict=True):
            if entrant.ai_level and entrant.ai_token and not room.player(seat).present:
                setup, version = room.setup, job_version(seat, room.setup.requires)
                job = SeatJob(
                    version, setup.code, entrant.ai_level, entrant.ai_token, setup.opened_at, seat=seat
                )
                await self._ai_seats.put(job.key, json.encode(job))


def _game_name(tournament: TournamentState, match: Match) -> str:
    return secret_of(tournament.terms, f"{tournament.terms.opened_at} {match.id} {match.attempt}")


def _counted_as(result: Result) -> progress.GameResult:
    is_draw = result.reason == "out_of_ammo" or (result.reason, result.limit) == ("timed_out", "lifetime")
    return result.winner or ("draw" if is_draw else "void")
