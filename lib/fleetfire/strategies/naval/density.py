"""Counting, for every cell, the ways in which a ship could lie over it."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fleetfire.games.board import Mask
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.naval.shapes import Shape, rotations

# How much likelier a placement becomes with each open hit that it explains.
HIT_WEIGHT = 5.0

Flags = NDArray[np.bool_]
Scores = NDArray[np.float64]
# The weight that the opponent gives to each placement of a shape, on a sea of some size.
Liking = Callable[[Shape, int], Scores]
_Indexes = NDArray[np.int16]


class _Table(NamedTuple):
    """A row of cell indexes for each placement. Off the board, the index is one past the last cell."""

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
    table = _table(shape, rules.size)
    weights = np.where(open_hits, HIT_WEIGHT, unused).take(table.cells).prod(axis=1)
    if liking:
        weights *= liking(shape, rules.size)
    if not rules.touching and open_hits.any():
        # A hit beside the ship would belong to another, and the two would touch.
        weights[np.append(open_hits, False).take(table.border).any(axis=1)] = 0
    scores = np.bincount(table.cells.ravel(), weights.repeat(table.cells.shape[1]), minlength=len(unused))
    return scores.astype(np.float64, copy=False)


def cells_of_placements(shape: Shape, size: int) -> _Indexes:
    """A row of cell indexes for each of `placements`, in its order."""
    return _table(shape, size).cells


def borders_of_placements(shape: Shape, size: int) -> _Indexes:
    """Likewise, the cells around each. Off the board, the index is one past the last cell."""
    return _table(shape, size).border


@lru_cache(maxsize=128)
def _table(shape: Shape, size: int) -> _Table:
    cells, borders = [], []
    for outline in rotations(shape):
        rows = max(0, size - max(row for row, _ in outline))
        columns = max(0, size - max(column for _, column in outline))
        corners = np.indices((rows, columns), dtype=np.int16).reshape(2, -1, 1)
        around = {(r + down, c + right) for r, c in outline for down in (-1, 0, 1) for right in (-1, 0, 1)}
        cells.append(_laid_at(corners, outline, size))
        borders.append(_laid_at(corners, around.difference(outline), size))
    return _Table(np.concatenate(cells), np.concatenate(borders))


def _laid_at(corners: _Indexes, points: Iterable[tuple[int, int]], size: int) -> _Indexes:
    rows, columns = corners + np.array(list(points), dtype=np.int16).T[:, np.newaxis, :]
    is_on_board = (rows >= 0) & (rows < size) & (columns >= 0) & (columns < size)
    return np.where(is_on_board, rows * size + columns, size * size).astype(np.int16)
