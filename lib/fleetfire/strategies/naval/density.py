"""Counting, for every cell, the ways in which a ship could lie over it."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fleetfire.games.board import Board, Mask
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.naval.shapes import Shape, rotations

# How much likelier a placement becomes with each open hit that it explains.
HIT_WEIGHT = 5.0

Flags = NDArray[np.bool_]
Scores = NDArray[np.float64]
# The weight that the opponent gives to each placement of a shape, on some board.
Liking = Callable[[Shape, Board], Scores]
_Indexes = NDArray[np.int16]


class PlacementTable(NamedTuple):
    """A row for each of a shape's `placements`, in their order: its cells, and the cells around it."""

    cells: _Indexes
    border: _Indexes


def flags_of(mask: Mask, length: int) -> Flags:
    octets = np.frombuffer(mask.to_bytes((length + 7) // 8, "little"), dtype=np.uint8)
    return np.unpackbits(octets, count=length, bitorder="little").view(np.bool_)


def mask_of(flags: Flags) -> Mask:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def density(
    rules: NavalRules, shape: Shape, *, unused: Flags, open_hits: Flags, liking: Liking | None = None
) -> Scores:
    """The weight of one ship's placements over each cell. They lie on unused cells and open hits only."""
    table = table_of(shape, rules.board)
    weights = np.where(open_hits, HIT_WEIGHT, unused).take(table.cells).prod(axis=1)
    if liking:
        weights *= liking(shape, rules.board)
    if not rules.touching and open_hits.any():
        # A hit beside the ship would belong to another, and the two would touch.
        weights[np.append(open_hits, False).take(table.border).any(axis=1)] = 0
    scores = np.bincount(table.cells.ravel(), weights.repeat(table.cells.shape[1]), minlength=len(unused))
    return scores.astype(np.float64, copy=False)


@lru_cache(maxsize=32)
def index_grid(board: Board) -> _Indexes:
    """At `[row + 1, column + 1]`, the index of a point's cell, or `board.area` if it is off the board.

    It reaches far enough for any ship and its border, laid from any cell.
    """
    grid = [[board.at(r, c) for c in range(-1, 2 * board.columns)] for r in range(-1, 2 * board.rows)]
    return np.array([[board.area if at is None else at for at in row] for row in grid], dtype=np.int16)


@lru_cache(maxsize=128)
def table_of(shape: Shape, board: Board) -> PlacementTable:
    grid = index_grid(board)
    width, cells, borders = grid.shape[1], list[_Indexes](), list[_Indexes]()
    for outline in rotations(shape):
        rows, columns = np.divmod(np.array(board.corners(outline), dtype=np.intp), board.columns)
        starts = (rows + 1) * width + columns + 1
        around = {(r + down, c + right) for r, c in outline for down in (-1, 0, 1) for right in (-1, 0, 1)}
        for table, points in ((cells, outline), (borders, around.difference(outline))):
            table.append(grid.take(starts[:, np.newaxis] + [r * width + c for r, c in points]))
    return PlacementTable(np.concatenate(cells), np.concatenate(borders))
