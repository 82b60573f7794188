"""What a tournament tells of itself."""

import hashlib
import json

from fleetfire.games.seats import SEATS
from fleetfire.protocol.tournaments import MatchInfo, Place, TournamentInfo
from fleetfire_rooms.room.seating import seconds
from fleetfire_rooms.tournament.standings import standings, statuses
from fleetfire_rooms.tournament.state import Match, Terms, TournamentState


def describe(tournament: TournamentState) -> TournamentInfo:
    """The same for everyone who has the code."""
    terms = tournament.terms
    return TournamentInfo(
        code=terms.code,
        title=terms.title,
        game=terms.game,
        rules=json.loads(terms.rules),
        requires=list(terms.requires) or None,
        format=terms.format,
        turn_seconds=seconds(terms.turn_ms),
        no_show_seconds=seconds(terms.no_show_ms),
        phase=tournament.phase,
        ended_early=tournament.ended_early,
        expires_at=tournament.expires_at,
        watch_token=secret_of(terms, "watch"),
        standings=standings(tournament),
        matches=[_describe_match(match, terms) for match in tournament.matches],
    )


def place_of(tournament: TournamentState, entrant_id: int) -> Place:
    match = tournament.game_of(entrant_id)
    return Place(
        id=entrant_id,
        phase=tournament.phase,
        status=statuses(tournament)[entrant_id],
        room_code=match.room if match else None,
        seat=SEATS[match.seats.index(entrant_id)] if match and match.room else None,
    )


def secret_of(terms: Terms, purpose: str) -> str:
    """The same on every replica, and not to be guessed from the code."""
    return hashlib.sha256(f"{terms.organiser_hash} {purpose}".encode()).hexdigest()[:32]


def _describe_match(match: Match, terms: Terms) -> MatchInfo:
    return MatchInfo(
        id=match.id,
        round=match.round,
        host=match.seats[0],
        guest=match.seats[1],
        under_way=match.under_way,
        room_code=match.room,
        games=list(match.games),
        deadline=match.called_at and match.called_at + terms.no_show_ms,
        decision=match.decision,
        winner=match.winner,
    )
