"""Who meets whom, and who moves first. Each function changes a draft."""

from itertools import combinations

from fleetfire_rooms.tournament.state import EntrantState, Match, TournamentState


def plan_round_robin(draft: TournamentState) -> None:
    """In the order of the circle method, so that those who finish together find each other free."""
    count = len(draft.entrants)
    rounds = count if count % 2 else count - 1

    def round_of(pair: tuple[int, int]) -> int:
        low, high = pair
        return (2 * low if high == rounds else low + high) % rounds

    for low, high in sorted(combinations(range(count), 2), key=round_of):
        _add_pair(draft, low, high)


def add_late_comer(draft: TournamentState) -> None:
    newest = len(draft.entrants) - 1
    for earlier in range(newest):
        _add_pair(draft, earlier, newest)


def _add_pair(draft: TournamentState, low: int, high: int) -> None:
    # By parity, everyone is host in half of their matches, to within one.
    sides = draft.entrants[low].id, draft.entrants[high].id
    draft.matches.append(Match(draft.next_id(), sides, swapped=(low + high) % 2 == 0))


def plan_knockout(draft: TournamentState) -> None:
    """The first in the draw get the byes, which are spread so that no two meet each other."""
    lines = [0]
    while len(lines) < len(draft.entrants):
        lines = [line for seed in lines for line in (seed, 2 * len(lines) - 1 - seed)]
    ids = [draft.entrants[line].id if line < len(draft.entrants) else None for line in lines]
    number = 1
    while len(ids) > 1:
        for sides in zip(ids[::2], ids[1::2], strict=True):
            draft.matches.append(Match(draft.next_id(), sides, round=number))
        ids, number = [None] * (len(ids) // 2), number + 1


def following(tournament: TournamentState, match: Match) -> tuple[Match, int] | None:
    """The match that this one's winner goes on to, and on which of its lines."""
    if not tournament.is_knockout or match is tournament.matches[-1]:
        return None
    place = match.id - tournament.matches[0].id
    return tournament.matches[(len(tournament.matches) + 1 + place) // 2], place % 2


def put_on_line(draft: TournamentState, match: Match, line: int, entrant: int | None) -> None:
    """Once both are known, whoever has moved first less often is the host."""
    match.sides = (entrant, match.sides[1]) if line == 0 else (match.sides[0], entrant)
    upper, lower = match.sides
    match.swapped = None not in match.sides and _lead(draft, upper) > _lead(draft, lower)


def _lead(tournament: TournamentState, entrant: int | None) -> int:
    played = [match for match in tournament.matches if match.games and entrant in match.sides]
    return sum(1 if match.seats[0] == entrant else -1 for match in played)


def first_in_draw(tournament: TournamentState, match: Match) -> EntrantState:
    """Who goes on from a knockout's match that nobody has won. One who has withdrawn comes last."""
    both = [entrant for entrant in tournament.entrants if entrant.id in match.sides]
    return min(both, key=lambda entrant: entrant.withdrawn)
