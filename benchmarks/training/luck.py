"""Telling a shot's merit from the luck of the game that follows it.

A game's length varies by nine shots, and a good cell saves a few hundredths of one. But given where all
the other ships lie, the chance of hitting a ship is known exactly. So the hit less that chance is pure luck:
it is 0 on average whichever cell is chosen. Any multiple of it can be taken from the result, and the fit
finds the multiple that leaves the least noise.
"""

import numpy as np

from benchmarks.training.games import KINDS, Array
from benchmarks.training.play import Shots
from benchmarks.training.regression import Regression

_SHIPS = len(KINDS)
_TERMS = 2 + 3 * _SHIPS
_MEMORY = 0.9


class Luck:
    """Each fit has a group for each set of untouched ships."""

    def __init__(self) -> None:
        self._to_come = Regression(np.zeros((1 << _SHIPS, _TERMS)), ridge=0.1)
        self._hits = [Regression(np.zeros((1 << _SHIPS, _TERMS + 1)), ridge=1) for _ in KINDS]

    def judge(self, shots: Shots) -> tuple[Array, Array]:
        """Luck aside: how many shots sooner than usual the game ended after each, and each game's length.

        It learns from these games only after it has judged them, which keeps it unbiased.
        """
        groups, terms = (shots.hits == 0) @ (1 << np.arange(_SHIPS)), _terms(shots)
        surprises = shots.is_hit - shots.chances
        cost, learnt = np.ones(len(groups)), []
        for ship, fit in enumerate(self._hits):
            at = surprises[:, ship].nonzero()[0]
            rows = surprises[at, ship, np.newaxis] * np.column_stack((terms[at], shots.chances[at, ship]))
            cost[at] -= fit.predict(groups[at], rows)
            learnt.append((fit, at, rows))
        spent = cost.cumsum()
        last_shots = np.bincount(shots.game).cumsum() - 1
        excess = spent[last_shots][shots.game] - spent + cost - self._to_come.predict(groups, terms)
        self._to_come.correct(groups, terms, excess, _MEMORY)
        for fit, at, rows in learnt:
            fit.correct(groups[at], rows, excess[at], _MEMORY)
        return -excess, np.bincount(shots.game, cost)


def _terms(shots: Shots) -> Array:
    """None may tell where a ship lies, beyond its hits: that would bias the luck."""
    room = shots.room / 100
    hiding = room * (shots.hits == 0)
    in_doubt = np.log(shots.room.astype(np.float64)) * (shots.hits > 0)
    return np.column_stack(
        (np.ones(len(room)), shots.hits.sum(axis=1) / 10, hiding, np.sqrt(hiding), in_doubt / 3)
    )
