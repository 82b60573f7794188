"""Carrying what is known along with the wind.

A ship that has not been hit moves from berth to berth, and each shot rules out the berths that it strikes at
the time. One that is hit stays where it then was. So the gusts come down to a weight for each berth, and with
those weights the sea can be read as a calm one.
"""

from functools import lru_cache

import numpy as np

from fleetfire.games.board import Board, Direction, Mask
from fleetfire.games.naval.shapes import Shape
from fleetfire.strategies.naval.berth_chart import BerthChart, Indexes, chart_of, sums
from fleetfire.strategies.naval.density import Liking, Scores, mask_of
from fleetfire.strategies.naval.view import NavalView

# For each gust: where it blew, the misses that it swept away, and all hits before it.
_Gusts = tuple[tuple[Direction, Mask, Mask], ...]

# Unseen ships hold each other up, so no berth is sure to be left, or to be kept, for that reason.
_LEAST_HELD, _MOST_HELD = 0.02, 0.9
# A ship that is held up holds up the next. Longer queues are too rare to count.
_QUEUE = 2


def berth_weights(view: NavalView) -> Scores:
    """For each berth of the chart, how likely a ship was to get there. 1 before any gust."""
    board, chart = view.rules.board, chart_of(view.rules)
    gusts: _Gusts = ()
    start = hits = 0
    for toward, end in view.gusts:
        shots = view.shots[start:end]
        hits |= board.mask(shot.cell for shot in shots if shot.outcome != "MISS")
        gusts += ((toward, board.mask(shot.cell for shot in shots if shot.outcome == "MISS"), hits),)
        start = end
    return _after(chart, view.rules.touching, gusts)


def known_water(view: NavalView) -> Mask:
    """The unused cells on which no ship can lie, wherever it began and whatever held it up."""
    cover = chart_of(view.rules).cover
    is_possible = cover.by_cell(berth_weights(view) * (cover.cells_among(view.miss_mask) == 0)) > 0
    return view.unused_mask & ~mask_of(is_possible)


def drifted_misses(view: NavalView) -> Mask:
    """Earlier misses, each carried along by the gusts since. A ship is there only if it was held up."""
    board, start, cells = view.rules.board, 0, 0
    for toward, end in view.gusts:
        cells |= board.mask(shot.cell for shot in view.shots[start:end] if shot.outcome == "MISS")
        cells, start = board.shifted(cells, toward) & board.water, end
    return cells


def as_liking(view: NavalView) -> Liking:
    chart, weights = chart_of(view.rules), berth_weights(view)

    def of_shape(shape: Shape, board: Board) -> Scores:
        return weights.compress(chart.kinds == chart.shapes.index(shape))

    return of_shape


@lru_cache(maxsize=512)
def _after(chart: BerthChart, touching: bool, gusts: _Gusts) -> Scores:
    if not gusts:
        return np.ones(len(chart.masks))
    toward, misses, hits = gusts[-1]
    weights = _after(chart, touching, gusts[:-1]) * (chart.cover.cells_among(misses) == 0)
    is_anchored = chart.cover.cells_among(hits) > 0
    adrift, leeward = weights * ~is_anchored, leeward_berths(chart, toward)
    in_the_way = hits if touching else chart.board.with_corners(hits)
    is_stopped = (leeward == np.arange(len(leeward))) | (chart.cover.cells_among(in_the_way) > 0)[leeward]
    staying = _chance_of_staying(chart, adrift, leeward, is_stopped, 1 - hits.bit_count() / chart.fleet_cells)
    stayed: Scores = weights * is_anchored + adrift * staying
    return stayed + sums(leeward, adrift * (1 - staying), len(leeward))


def _chance_of_staying(
    chart: BerthChart, adrift: Scores, leeward: Indexes, is_stopped: Scores, unfound: float
) -> Scores:
    """Each ship is taken to meet the others' average."""
    ships = sum(chart.ships)
    others = chart.chances(adrift) * np.array(chart.ships)[chart.kinds] * max(unfound - 1 / ships, 0)
    staying = is_stopped.astype(np.float64)
    for _ in range(_QUEUE):
        taken = chart.cover.by_cell(others * staying)
        # The cells that it would move onto. One ship may fill several of them, and so counts for less.
        ahead = chart.cover.by_berth(taken)[leeward] / np.sqrt(chart.lengths)
        staying = np.where(is_stopped, 1, np.clip(ahead, _LEAST_HELD, _MOST_HELD))
    return staying


@lru_cache(maxsize=64)
def leeward_berths(chart: BerthChart, toward: Direction) -> Indexes:
    """For each berth, the one that a gust takes its ship to: itself, at the shore or an island."""
    berths = list(zip(chart.kinds.tolist(), chart.masks, strict=True))
    numbers = {berth: number for number, berth in enumerate(berths)}
    moved = ((kind, chart.board.shifted(mask, toward)) for kind, mask in berths)
    return np.array([numbers.get(berth, number) for number, berth in enumerate(moved)])
