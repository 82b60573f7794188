"""How people place their fleets, and how far to expect each habit of a stranger.

A habit is a liking for some berths, with ships either kept apart or not. Arrays have a row for each liking,
and then the same rows again for ships kept apart.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fleetfire.strategies.naval.berth_chart import BerthChart
from fleetfire.strategies.naval.density import Scores

# Anywhere; along the rim; touching the rim; clear of the rim; and where the ships lay in the last round.
# Small, because each costs shots against a player who has no habit, and evidence soon raises a true one.
_LIKINGS = np.array([0.962, 0.018, 0.01, 0.01, 0.0])
_LIKINGS_IN_A_REMATCH = np.array([0.862, 0.018, 0.01, 0.01, 0.1])
_APART = 0.06
# The share of ships that follow their owner's liking. One stray ship then does not refute it.
_FAITHFUL = 0.98
# The chance that a player keeps a habit for another round.
_CONSTANT = 0.85
# Pairs of ships drawn to learn how often a habit makes two of them clash.
_SAMPLES = 500
# Nobody has a habit that makes the fleet so much harder to place.
_TOO_CROWDED = 1e-3
# Keeps a packed sea's fit from rounding to 0.
_LEAST_FIT = 1e-30


class Habits(NamedTuple):
    trust: Scores
    """The chance of each habit, before the round's first shot."""
    likings: Scores
    """For each liking, each berth's chance of being chosen for a ship of its kind."""
    fit: Scores
    """For each habit, the chance that ships which choose their berths one by one make a legal fleet."""

    def in_rematch(self, chart: BerthChart, trust: Scores, last_berths: Scores) -> "Habits":
        """Given what the last round left of the trust in each habit, and of each berth's chance."""
        return Habits(
            _CONSTANT * trust + (1 - _CONSTANT) * _with_apart(_LIKINGS_IN_A_REMATCH, self.fit),
            np.vstack((self.likings[:-1], _liking(chart, last_berths))),
            self.fit,
        )


@lru_cache(maxsize=16)
def habits_of_a_stranger(chart: BerthChart, touching: bool) -> Habits:
    on_rim = chart.cover.cells_among(chart.board.rim)
    most_on_rim = np.array([on_rim[chart.kinds == kind].max() for kind in range(len(chart.ships))])
    liked = (on_rim >= 0, on_rim == most_on_rim[chart.kinds], on_rim > 0, on_rim == 0, on_rim >= 0)
    likings = np.array([_liking(chart, berths.astype(np.float64)) for berths in liked])
    free, apart = zip(*(_fit(chart, liking) for liking in likings[:-1]), strict=True)
    # The last round's berths made a legal fleet.
    fit = np.maximum([*(free if touching else apart), 1.0, *apart, 1.0], _LEAST_FIT)
    return Habits(_with_apart(_LIKINGS, fit), likings, fit)


def _with_apart(likings: Scores, fit: Scores) -> Scores:
    trust = np.concatenate((likings * (1 - _APART), likings * _APART))
    return np.where(fit > _TOO_CROWDED * fit[0], trust, 0)


def _liking(chart: BerthChart, weights: Scores) -> Scores:
    return _FAITHFUL * chart.chances(weights) + (1 - _FAITHFUL) * chart.chances(np.zeros_like(weights))


def _fit(chart: BerthChart, liking: Scores) -> tuple[float, float]:
    """The chances that no two ships overlap, and that no two touch, as if each pair were independent."""
    kinds = np.arange(len(chart.ships)).repeat(chart.ships)
    if len(kinds) == 1:
        return 1, 1
    # A fixed seed: every replica must arrive at the same figures.
    rng = np.random.default_rng(0)
    first = rng.integers(len(kinds), size=_SAMPLES)
    pairs = kinds[[first, (first + rng.integers(1, len(kinds), size=_SAMPLES)) % len(kinds)]]
    # Each kind's chances add up to 1, so kind k's berths are those from k to k + 1 in the running total.
    berths = liking.cumsum()[:-1].searchsorted(pairs + rng.random(pairs.shape))
    masks = [(chart.masks[one], chart.masks[another]) for one, another in berths.T.tolist()]
    free = sum(not one & another for one, another in masks)
    apart = sum(not chart.board.with_corners(one) & another for one, another in masks)
    pair_count = len(kinds) * (len(kinds) - 1) / 2
    return ((free + 1) / (_SAMPLES + 1)) ** pair_count, ((apart + 1) / (_SAMPLES + 1)) ** pair_count
