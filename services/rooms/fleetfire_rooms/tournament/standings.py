"""How each entrant stands. All of it is worked out from the matches, so nothing can be counted twice."""

from collections import defaultdict

from fleetfire.protocol.tournaments import EntrantStatus, Standing
from fleetfire_rooms.tournament.state import Match, TournamentState


def statuses(tournament: TournamentState) -> dict[int, EntrantStatus]:
    undecided = [match for match in tournament.matches if match.decision is None]
    left = {side for match in undecided for side in match.sides}
    due = {side for match in undecided if match.is_due for side in match.sides}
    playing = {side for match in undecided if match.under_way for side in match.sides}
    found: dict[int, EntrantStatus] = {}
    for entrant in tournament.entrants:
        if entrant.withdrawn:
            found[entrant.id] = "withdrawn"
        elif tournament.phase != "open" and (tournament.phase == "finished" or entrant.id not in left):
            found[entrant.id] = "done"
        elif entrant.id in playing:
            found[entrant.id] = "playing"
        elif entrant.id in due:
            found[entrant.id] = "ready" if entrant.is_ready else "wanted"
        else:
            found[entrant.id] = "waiting"
    return found


def standings(tournament: TournamentState) -> list[Standing]:
    """Best first. Those whom nothing sets apart share a rank."""
    decided: dict[int, list[Match]] = defaultdict(list)
    for match in tournament.matches:
        if match.decision not in (None, "bye"):
            for entrant_id in match.entrants:
                decided[entrant_id].append(match)
    halves = {entrant.id: _half_points(entrant.id, decided[entrant.id]) for entrant in tournament.entrants}

    def merit(entrant_id: int) -> tuple[int, int]:
        if tournament.is_knockout:
            last = [match for match in tournament.matches if entrant_id in match.sides][-1:]
            return (last[0].round or 0, last[0].winner in (None, entrant_id)) if last else (0, 0)
        among_equals = [m for m in decided[entrant_id] if len({halves[side] for side in m.entrants}) == 1]
        return halves[entrant_id], _half_points(entrant_id, among_equals)

    merits, status = {entrant_id: merit(entrant_id) for entrant_id in halves}, statuses(tournament)
    rows = []
    for entrant in tournament.entrants:
        own, points = decided[entrant.id], halves[entrant.id]
        won = sum(match.winner == entrant.id for match in own)
        drawn = points - 2 * won
        rows.append(
            Standing(
                rank=1 + sum(other > merits[entrant.id] for other in merits.values()),
                id=entrant.id,
                name=entrant.name,
                kind=entrant.kind,
                status=status[entrant.id],
                played=len(own),
                won=won,
                drawn=drawn,
                lost=len(own) - won - drawn,
                points=points / 2 if points % 2 else points // 2,
            )
        )
    return sorted(rows, key=lambda row: (row.rank, row.id))


def _half_points(entrant_id: int, matches: list[Match]) -> int:
    draws = sum(match.decision == "draw" and match.winner is None for match in matches)
    return 2 * sum(match.winner == entrant_id for match in matches) + draws
