"""Placing a fleet to be hard to find.

A uniform fleet is likeliest in the middle of the sea, where a good shooter looks first. Here each ship is
about as likely to lie on one cell as on another, so there is no good place to look, even for one who knows.
"""

from functools import lru_cache
from random import Random

import numpy as np

from fleetfire.games.board import Board, Direction
from fleetfire.games.naval.fleet import Fleet
from fleetfire.games.naval.placement import IsLate, never_late, random_fleet
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.naval.shapes import Shape, placements
from fleetfire.strategies.naval.berth_chart import BerthChart, sums
from fleetfire.strategies.naval.density import Scores, table_of
from fleetfire.strategies.naval.drift import leeward_berths

# More passes leave some berths with next to no chance, which helps a shooter who knows it.
_PASSES = 8
# A berth of average weight has this many lots in the draw.
_LOTS = 16
# The wind seldom holds for longer.
_GUSTS_FORESEEN = 3
_SHYNESS = 2


def hidden_fleet(
    rules: NavalRules, rng: Random, is_late: IsLate = never_late, *, forecast: Direction | None = None
) -> Fleet:
    options = []
    for ship in rules.fleet:
        if is_late():
            return random_fleet(rules, rng, is_late)
        masks = placements(ship.shape, rules.board)
        lots = hiding_weights(ship.shape, rules.board, forecast).tolist()
        options.append([mask for mask, count in zip(masks, lots, strict=True) for _ in range(int(count))])
    return random_fleet(rules, rng, is_late, weighted=options)


@lru_cache(maxsize=128)
def hiding_weights(shape: Shape, board: Board, forecast: Direction | None = None) -> Scores:
    """A whole number for each of the shape's placements."""
    cells = table_of(shape, board).cells.astype(np.intp)
    weights = np.ones(len(cells))
    for _ in range(_PASSES):
        cover = sums(cells.ravel(), weights.repeat(cells.shape[1]), board.area)
        weights /= np.exp(np.log(cover[cells]).mean(axis=1))
    if forecast:
        weights /= _crowding(BerthChart((shape,), board), forecast) ** _SHYNESS
    lots: Scores = np.round(_LOTS * weights / weights.mean())
    return np.maximum(1, lots)


def _crowding(chart: BerthChart, forecast: Direction) -> Scores:
    """How many berths' ships the wind brings to the same place. A shooter looks there first."""
    leeward = leeward_berths(chart, forecast)
    arrivals = np.arange(len(leeward))
    for _ in range(_GUSTS_FORESEEN):
        arrivals = leeward[arrivals]
    crowding: Scores = np.bincount(arrivals)[arrivals].astype(np.float64)
    return crowding
