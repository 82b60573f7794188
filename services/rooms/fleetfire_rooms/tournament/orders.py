"""What an organiser's or an entrant's order does to a tournament. A repeat of one changes nothing more."""

import unicodedata
from itertools import count

from fleetfire.protocol.text import MAX_NAME, clean_text
from fleetfire.protocol.tournaments import MAX_ENTRANTS
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc import tournament_orders as orders
from fleetfire_rooms.tournament import schedule
from fleetfire_rooms.tournament.progress import call_off, decide, end_early, move_on
from fleetfire_rooms.tournament.standings import statuses
from fleetfire_rooms.tournament.state import EntrantState, Match, Moment, TournamentState

# Bounds the replays that one match can store.
MOST_GAMES = 6


def obey(
    tournament: TournamentState, order: orders.Order, token_hash: str | None, moment: Moment
) -> TournamentState:
    """Raises `Refusal`."""
    asker = tournament.holder_of(token_hash)
    if token_hash != tournament.terms.organiser_hash and not _is_open_to(order, asker):
        raise Refusal("bad-token", "Only the organiser can do that.")
    draft = tournament.draft()
    match order:
        case orders.Admit():
            _admit(draft, order)
        case orders.SetReady():
            if asker is None:
                raise Refusal("bad-token", "You are not among this tournament's entrants.")
            asks = order.is_ready and statuses(draft)[asker.id] in ("wanted", "ready")
            if asks != asker.asked:
                entrant = draft.entrant(asker.id)
                entrant.asked, entrant.seen_at = asks, moment.now
        case orders.Remove():
            _remove(draft, order.entrant)
        case orders.Start():
            _start(draft, moment)
        case orders.SettleMatch():
            _settle(draft, _match(draft, order.match, moment), order.winner)
        case orders.ReplayMatch():
            _replay(draft, _match(draft, order.match, moment), order.key_hash)
        case orders.End() | orders.Discard():
            if draft.phase != "finished":
                end_early(draft, moment.now)
            draft.discarded |= isinstance(order, orders.Discard)
    move_on(draft, moment)
    return draft


def _is_open_to(order: orders.Order, asker: EntrantState | None) -> bool:
    match order:
        case orders.Admit():
            return order.kind != "ai"
        case orders.Remove():
            return asker is not None and asker.id == order.entrant
    return isinstance(order, orders.Show | orders.SetReady)


def _admit(draft: TournamentState, order: orders.Admit) -> None:
    if draft.holder_of(order.token_hash):
        return
    if draft.phase == "finished":
        raise Refusal("not-now", "This tournament is over.")
    if draft.phase == "playing" and draft.is_knockout:
        raise Refusal("not-now", "This knockout has begun, so nobody else can enter. You can still watch.")
    if len(draft.entrants) >= MAX_ENTRANTS:
        raise Refusal("not-now", f"This tournament is full: it has {MAX_ENTRANTS} entrants.")
    name = _own_name(draft, order)
    draft.entrants.append(
        EntrantState(draft.next_id(), order.token_hash, name, order.kind, order.level, order.token)
    )
    if draft.phase == "playing":
        schedule.add_late_comer(draft)


def _own_name(tournament: TournamentState, order: orders.Admit) -> str:
    """A person is asked for another name. A program, which cannot be asked, gets a number."""
    taken = {_as_read(entrant.name) for entrant in tournament.entrants}
    if _as_read(order.name) not in taken:
        return order.name
    if order.kind == "person":
        raise Refusal("seat-taken", "Somebody has entered under that name. Add an initial, or pick another.")
    numbered = (f"{clean_text(order.name, MAX_NAME - 3)} {number}" for number in count(2))
    return next(name for name in numbered if _as_read(name) not in taken)


def _as_read(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _remove(draft: TournamentState, entrant_id: int) -> None:
    entrant = next((entrant for entrant in draft.entrants if entrant.id == entrant_id), None)
    if entrant is None or entrant.withdrawn:
        return
    if draft.phase == "finished":
        raise Refusal("not-now", "This tournament is over, so its entrants stay.")
    own = [match for match in draft.matches if entrant_id in match.sides]
    if draft.phase == "playing" and (draft.is_knockout or any(match.attempt for match in own)):
        entrant.withdrawn = True
    else:
        draft.entrants.remove(entrant)
        draft.matches = [match for match in draft.matches if entrant_id not in match.sides]


def _start(draft: TournamentState, moment: Moment) -> None:
    if draft.started_at is not None:
        return
    if draft.phase == "finished":
        raise Refusal("not-now", "This tournament is over.")
    if len(draft.entrants) < 2:
        raise Refusal("not-now", "A tournament needs two entrants or more.")
    draft.started_at = moment.now
    if draft.is_knockout:
        moment.rng.shuffle(draft.entrants)
        schedule.plan_knockout(draft)
    else:
        schedule.plan_round_robin(draft)


def _match(tournament: TournamentState, match_id: int, moment: Moment) -> Match:
    """A match that the organiser may still change."""
    match = next((match for match in tournament.matches if match.id == match_id), None)
    if match is None:
        raise Refusal("bad-request", "This tournament has no such match.")
    if None in match.sides:
        raise Refusal("not-now", "That match does not have two entrants.")
    if tournament.ended_early or moment.now >= (tournament.started_at or 0) + tournament.terms.kept_ms:
        raise Refusal("not-now", "This tournament has been ended, so its results stand.")
    return match


def _settle(draft: TournamentState, match: Match, winner: int | None) -> None:
    if winner is None and draft.is_knockout:
        raise Refusal("bad-request", "A knockout's match needs a winner.")
    if winner is not None and winner not in match.sides:
        raise Refusal("bad-request", "The winner must be one of the match's two entrants.")
    if match.decision is None or match.winner != winner or (winner is None and match.decision != "draw"):
        _reopen(draft, match)
        decide(draft, match, "draw" if winner is None else "settled", winner)


def _replay(draft: TournamentState, match: Match, key_hash: str) -> None:
    if match.replayed_by == key_hash or match.is_due:
        return
    if match.attempt >= MOST_GAMES:
        raise Refusal("not-now", f"That match has had {MOST_GAMES} games. Settle it instead.")
    if any(draft.entrant(entrant).withdrawn for entrant in match.entrants):
        raise Refusal("not-now", "One of its entrants has withdrawn. Settle it instead.")
    _reopen(draft, match)
    match.replayed_by = key_hash


def _reopen(draft: TournamentState, match: Match) -> None:
    if match.decision and (onward := schedule.following(draft, match)):
        later, line = onward
        if later.under_way or (later.games and later.decision):
            raise Refusal("not-now", "Its winner has played on, so that result stands.")
        _reopen(draft, later)
        schedule.put_on_line(draft, later, line, None)
    call_off(draft, match)
    match.decision, match.winner, match.draws = None, None, 0
    draft.finished_at = None
