"""Every berth of a fleet, in arrays. A berth is one way for one shape of ship to lie on the empty sea."""

from collections import Counter
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fleetfire.games.board import Board, Mask
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.naval.shapes import Shape, placements
from fleetfire.strategies.naval.density import Scores, flags_of, table_of

Indexes = NDArray[np.intp]


class Cover(NamedTuple):
    """Which berths lie on which cells: one entry for each cell of each berth."""

    berths: Indexes
    cells: Indexes
    berth_count: int
    area: int

    def by_berth(self, of_cells: Scores) -> Scores:
        """For each berth, the sum over its cells."""
        return sums(self.berths, of_cells[self.cells], self.berth_count)

    def cells_among(self, cells: Mask) -> Scores:
        """For each berth, how many of these cells it lies on."""
        return self.by_berth(flags_of(cells, self.area).astype(np.float64))

    def by_cell(self, of_berths: Scores) -> Scores:
        """For each cell, the sum over its berths."""
        return sums(self.cells, of_berths[self.berths], self.area)

    def narrowed(self, of_berths: Scores) -> "Cover":
        """Without the entries of berths that have no weight, and so quicker."""
        kept = (of_berths > 0)[self.berths].nonzero()[0]
        return Cover(self.berths[kept], self.cells[kept], self.berth_count, self.area)


class BerthChart:
    """Ships of one shape are one kind. Kinds are numbered from the smallest up, and berths kind by kind."""

    def __init__(self, fleet: tuple[Shape, ...], board: Board) -> None:
        ships = Counter(fleet)
        self.fingerprint = sha256(repr((fleet, board, board.islands, board.wraps)).encode()).digest()
        self.board = board
        self.shapes = sorted(ships, key=lambda shape: "".join(shape).count("*"))
        self.ships = tuple(ships[shape] for shape in self.shapes)
        self.fleet_cells = sum("".join(shape).count("*") for shape in fleet)
        self.masks: list[Mask] = [mask for shape in self.shapes for mask in placements(shape, board)]
        tables = [table_of(shape, board).cells for shape in self.shapes]
        counts = [len(table) for table in tables]
        self.kinds = np.arange(len(tables)).repeat(counts)
        self.kind_lengths = np.array([table.shape[1] for table in tables])
        self.lengths = self.kind_lengths.repeat(counts)
        self.cover = Cover(
            berths=np.arange(len(self.masks)).repeat(self.lengths),
            cells=np.concatenate([table.ravel() for table in tables], dtype=np.intp),
            berth_count=len(self.masks),
            area=self.board.area,
        )

    @cached_property
    def borders(self) -> Cover:
        """As `cover`, for the cells around each berth."""
        tables = [table_of(shape, self.board).border for shape in self.shapes]
        berths = np.arange(len(self.masks)).repeat(np.array([table.shape[1] for table in tables])[self.kinds])
        cells = np.concatenate([table.ravel() for table in tables], dtype=np.intp)
        is_on_board = cells < self.board.area
        return self.cover._replace(berths=berths[is_on_board], cells=cells[is_on_board])

    def chances(self, weights: Scores) -> Scores:
        """Berths' weights, scaled so that each kind's add up to 1. A kind that has none is spread evenly."""
        weights = weights + (sums(self.kinds, weights, len(self.ships)) == 0)[self.kinds]
        chances: Scores = weights / sums(self.kinds, weights, len(self.ships))[self.kinds]
        return chances


def chart_of(rules: NavalRules) -> BerthChart:
    return _chart(tuple(ship.shape for ship in rules.fleet), rules.board)


# The largest fleet's chart takes some 10 MB.
_chart = lru_cache(maxsize=16)(BerthChart)


def sums(bins: Indexes, values: Scores, count: int) -> Scores:
    return np.bincount(bins, values, count).astype(np.float64, copy=False)
