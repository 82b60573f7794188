"""What a tournament's games add up to. Sums are whole numbers, so the order of the games changes nothing."""

from collections import defaultdict
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist
from typing import Any, NamedTuple

from msgspec import Struct

from fleetfire.games.seats import Seat
from fleetfire_cli.arena.entrants import ArenaEntrant
from fleetfire_cli.arena.game import GameResult
from fleetfire_cli.arena.tournament import ArenaTournament, Fixture

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
# Student's t at that confidence for 1 to 4 degrees of freedom. From 5, a series is within 0.5%.
_FEW_T = (12.706, 4.303, 3.182, 2.776)
_T_SERIES = (
    _Z,
    (_Z**3 + _Z) / 4,
    (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
    (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
)


class Estimate(NamedTuple):
    value: float | None = None
    low: float | None = None
    high: float | None = None


def share(successes: float, trials: int) -> Estimate:
    """With Wilson's interval, which holds near 0 and 1 too."""
    if trials == 0:
        return Estimate()
    rate, pull = successes / trials, _Z**2 / trials
    centre = (rate + pull / 2) / (1 + pull)
    reach = sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return Estimate(round(rate, 4), abs(round(centre - reach, 4)), round(centre + reach, 4))


def mean(count: int, total: int, squares: int) -> Estimate:
    """With Student's interval, for which one value is too few."""
    if count < 2:
        return Estimate(float(total) if count else None)
    freedom, value = count - 1, total / count
    series = sum(term / freedom**power for power, term in enumerate(_T_SERIES))
    t = _FEW_T[freedom - 1] if freedom <= len(_FEW_T) else series
    reach = t * sqrt((count * squares - total**2) / freedom) / count
    return Estimate(round(value, 2), round(max(value - reach, 0.0), 2), round(value + reach, 2))


class Row(Struct, rename="camel"):
    bot: str
    # None: against all of them.
    opponent: str | None
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    win_rate: float | None
    win_rate_low: float | None
    win_rate_high: float | None
    fleets_sunk: int
    mean_shots: float | None
    mean_shots_low: float | None
    mean_shots_high: float | None
    # Of `bot` in the standings. Equal win rates share a rank.
    rank: int
    # None for a level.
    file: str | None


class Forfeit(Struct, rename="camel"):
    bot: str
    reason: str
    games: list[int]


class Results(Struct, rename="camel"):
    game: str
    rules: dict[str, Any]
    seed: int
    games_per_pair: int
    confidence: float
    standings: list[Row]
    pairs: list[Row]
    forfeits: list[Forfeit]
    interrupted: bool


@dataclass
class _Tally:
    games: int = 0
    wins: int = 0
    draws: int = 0
    forfeits: int = 0
    sunk: int = 0
    shots: int = 0
    squares: int = 0

    def add(self, seat: Seat, result: GameResult) -> None:
        self.games += 1
        self.wins += result.winner == seat
        self.draws += result.winner is None
        self.forfeits += result.forfeit is not None and result.forfeit[0] == seat
        if shots := result.shots.get(seat):
            self.sunk += 1
            self.shots += shots
            self.squares += shots**2

    @property
    def rate(self) -> float:
        """Below every other for a bot that has yet to play."""
        return (2 * self.wins + self.draws) / (2 * self.games) if self.games else -1

    def row(self, bot: ArenaEntrant, opponent: str | None, rank: int) -> Row:
        counts = self.games, self.wins, self.draws, self.games - self.wins - self.draws, self.forfeits
        rate = share(self.wins + self.draws / 2, self.games)
        shots = mean(self.sunk, self.shots, self.squares)
        return Row(bot.name, opponent, *counts, *rate, self.sunk, *shots, rank, bot.file)


class Standings:
    def __init__(self, tournament: ArenaTournament) -> None:
        self._tournament = tournament
        self._tallies: defaultdict[tuple[str, str | None], _Tally] = defaultdict(_Tally)
        self._forfeits: defaultdict[tuple[str, str], list[int]] = defaultdict(list)

    def add(self, fixture: Fixture, result: GameResult) -> None:
        host, guest = (self._tournament.entrants[index].name for index in (fixture.host, fixture.guest))
        sides: list[tuple[Seat, str, str]] = [("host", host, guest), ("guest", guest, host)]
        for seat, bot, opponent in sides:
            self._tallies[bot, None].add(seat, result)
            self._tallies[bot, opponent].add(seat, result)
            if result.forfeit is not None and result.forfeit[0] == seat:
                self._forfeits[bot, result.forfeit[1]].append(fixture.number)

    def results(self) -> Results:
        """Of the games that have been added."""
        tournament = self._tournament
        rates = {entrant: self._tallies[entrant.name, None].rate for entrant in tournament.entrants}
        ranked = sorted(rates, key=lambda entrant: -rates[entrant])

        def row(bot: ArenaEntrant, opponent: str | None) -> Row:
            rank = 1 + sum(rate > rates[bot] for rate in rates.values())
            return self._tallies[bot.name, opponent].row(bot, opponent, rank)

        standings = [row(entrant, None) for entrant in ranked]
        forfeits = [Forfeit(bot, reason, sorted(games)) for (bot, reason), games in self._forfeits.items()]
        return Results(
            game=tournament.game,
            rules=tournament.rules.model_dump(mode="json"),
            seed=tournament.seed,
            games_per_pair=tournament.games_per_pair,
            confidence=CONFIDENCE,
            standings=standings,
            pairs=[row(a, b.name) for a in ranked for b in ranked if a != b],
            forfeits=sorted(forfeits, key=lambda forfeit: (-len(forfeit.games), forfeit.games[0])),
            interrupted=sum(row.games for row in standings) < 2 * tournament.games,
        )
