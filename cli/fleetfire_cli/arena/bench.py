"""Which bots play no more. Each game of one that loops for ever would cost its whole time limit."""

from collections import Counter

from fleetfire.games.seats import SEATS
from fleetfire_cli.arena.game import GameResult
from fleetfire_cli.arena.tournament import Fixture

_TIMEOUTS = 3
BENCHED = f"Benched: it ran out of time in {_TIMEOUTS} games, and in at least half of those that it played."


class Bench:
    def __init__(self) -> None:
        self._games: Counter[int] = Counter()
        self._timeouts: Counter[int] = Counter()
        self.entrants: frozenset[int] = frozenset()

    def note(self, fixture: Fixture, result: GameResult) -> None:
        for seat in SEATS:
            entrant = getattr(fixture, seat)
            self._games[entrant] += 1
            self._timeouts[entrant] += result.out_of_time == seat
            if self._timeouts[entrant] >= max(_TIMEOUTS, self._games[entrant] / 2):
                self.entrants |= {entrant}
