"""What a tournament does by itself: pairing the ready, counting results, and giving up on the absent."""

from typing import Literal

from fleetfire.clock import Millis
from fleetfire.games.seats import SEATS, Seat
from fleetfire.protocol.room_code import RoomCode
from fleetfire.protocol.tournaments import Decision
from fleetfire_rooms.tournament.schedule import first_in_draw, following, put_on_line
from fleetfire_rooms.tournament.state import Match, Moment, TournamentState

# Of a knockout's match. Then the draw decides it.
MOST_DRAWS = 3

# The seat that won, or how a game came to have no winner. "lost": the server no longer has its room.
GameResult = Seat | Literal["draw", "void", "lost"]


def tick(tournament: TournamentState, moment: Moment) -> TournamentState:
    draft = tournament.draft()
    if draft.phase == "playing" and moment.now >= draft.expires_at:
        end_early(draft, moment.now)
    move_on(draft, moment)
    return draft


def note_room(tournament: TournamentState, match_id: int, attempt: int, room: RoomCode) -> TournamentState:
    """The room of a game is open. The organiser may have called that game off meanwhile."""
    draft = tournament.draft()
    match = next((match for match in draft.matches if match.id == match_id), None)
    if match and room in match.games:
        return tournament
    if match and match.under_way and match.attempt == attempt and match.room is None:
        match.room, match.games = room, (*match.games, room)
    elif room not in draft.to_close:
        draft.to_close += (room,)
    return draft


def note_closed(tournament: TournamentState, rooms: tuple[RoomCode, ...]) -> TournamentState:
    draft = tournament.draft()
    draft.to_close = tuple(room for room in draft.to_close if room not in rooms)
    return draft


def note_results(
    tournament: TournamentState, results: dict[RoomCode, GameResult], moment: Moment
) -> TournamentState:
    """Only a match that still awaits that very room takes its result, so none can count twice."""
    draft = tournament.draft()
    for match in draft.under_way:
        if match.room is None or (result := results.get(match.room)) is None:
            continue
        match.under_way, match.room = False, None
        if result == "lost":
            match.games = match.games[:-1]
        elif result == "draw" and draft.is_knockout and match.draws + 1 < MOST_DRAWS:
            match.draws, match.swapped = match.draws + 1, not match.swapped
        elif result == "draw" or result == "void":
            decide(draft, match, result, None)
        else:
            decide(draft, match, "played", match.seats[SEATS.index(result)])
    move_on(draft, moment)
    return draft


def decide(draft: TournamentState, match: Match, decision: Decision, winner: int | None) -> None:
    call_off(draft, match)
    if winner is None and draft.is_knockout:
        winner = first_in_draw(draft, match).id
    match.decision, match.winner = decision, winner
    if onward := following(draft, match):
        put_on_line(draft, *onward, winner)
        # The next match may be long in coming, and they may have walked off by then.
        for entrant in match.entrants:
            draft.entrant(entrant).asked = False


def call_off(draft: TournamentState, match: Match) -> None:
    if match.room:
        draft.to_close += (match.room,)
    match.under_way, match.room, match.called_at = False, None, None


def end_early(draft: TournamentState, now: Millis) -> None:
    for match in draft.matches:
        call_off(draft, match)
    draft.finished_at, draft.ended_early = now, True


def move_on(draft: TournamentState, moment: Moment) -> None:
    if draft.phase != "playing":
        return
    _decide_without_games(draft, moment)
    _pair_the_ready(draft)
    # In a round robin, one who is away has until everybody else has finished.
    is_calling = draft.is_knockout or not draft.under_way
    for match in draft.matches:
        match.called_at = (match.called_at or moment.now) if is_calling and match.is_due else None
    if all(match.decision for match in draft.matches):
        draft.finished_at = moment.now


def _decide_without_games(draft: TournamentState, moment: Moment) -> None:
    withdrawn = {entrant.id for entrant in draft.entrants if entrant.withdrawn}
    ready = {entrant.id for entrant in draft.entrants if entrant.is_ready}
    # A knockout's matches come round by round, so one pass carries a winner all the way.
    for match in draft.matches:
        if match.decision:
            continue
        both = set(match.entrants)
        if match.round == 1 and len(both) == 1:
            decide(draft, match, "bye", both.pop())
        elif len(both) == 2 and both & withdrawn:
            decide(draft, match, "withdrawn", min(both - withdrawn, default=None))
        elif match.called_at and both - ready and _is_overdue(draft, match.called_at, moment):
            decide(draft, match, "no_show", _here_last(draft, match))


def _here_last(tournament: TournamentState, match: Match) -> int | None:
    """A phone that has locked itself during the wait must not cost its owner the match."""
    last = max(map(tournament.entrant, match.entrants), key=lambda each: (each.is_ready, each.seen_at))
    return last.id if last.is_ready or last.seen_at else None


def _is_overdue(tournament: TournamentState, called_at: Millis, moment: Moment) -> bool:
    return moment.now >= max(called_at + tournament.terms.no_show_ms, moment.back_by)


def _pair_the_ready(draft: TournamentState) -> None:
    free = {entrant.id: entrant for entrant in draft.entrants if entrant.is_ready}
    for match in draft.under_way:
        for entrant in match.entrants:
            free.pop(entrant, None)
    for match in draft.matches:
        if match.is_due and all(side in free for side in match.sides):
            match.under_way, match.attempt = True, match.attempt + 1
            for entrant in match.entrants:
                free.pop(entrant).asked = False
