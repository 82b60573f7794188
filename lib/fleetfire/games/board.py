"""The board: which cells there are, where its edges lie, and which cells are neighbours.

A cell is a name such as `A1` on the wire, an index in row order inside, and a bit in a set of cells.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from string import ascii_uppercase
from typing import Annotated

from pydantic import StringConstraints

from fleetfire.games.errors import Malformed

Cell = Annotated[str, StringConstraints(pattern=r"^[A-Z]([1-9]|1[0-9]|2[0-6])$")]

# A set of cells: bit i stands for the cell with index i.
Mask = int
# A row and a column, counted from 0.
Point = tuple[int, int]
# The points of a figure in row order, moved against the top and the left edge.
Outline = tuple[Point, ...]


class Board:
    """Get one from `rules.board`. Equal boards are then one object, and so can be keys of a cache."""

    def __init__(self, rows: int, columns: int) -> None:
        self.rows, self.columns, self.area = rows, columns, rows * columns
        self.names: tuple[Cell, ...] = tuple(
            f"{row}{column}" for row in ascii_uppercase[:rows] for column in range(1, columns + 1)
        )
        self.everything: Mask = (1 << self.area) - 1
        self._indexes = {name: index for index, name in enumerate(self.names)}
        first_column = sum(1 << (row * columns) for row in range(rows))
        self._has_left = self.everything & ~first_column
        self._has_right = self.everything & ~(first_column << (columns - 1))
        inside = (row * columns + column for row in range(1, rows - 1) for column in range(1, columns - 1))
        self.rim: Mask = self.everything - sum(1 << index for index in inside)

    def __repr__(self) -> str:
        return f"{self.rows}x{self.columns}"

    def point(self, index: int) -> Point:
        return divmod(index, self.columns)

    def at(self, row: int, column: int) -> int | None:
        """The index of the cell there, or None off the board."""
        return row * self.columns + column if 0 <= row < self.rows and 0 <= column < self.columns else None

    def name_at(self, row: int, column: int) -> Cell:
        """For a point that is known to be on the board."""
        return self.names[row * self.columns + column]

    def index(self, cell: Cell) -> int:
        try:
            return self._indexes[cell]
        except KeyError:
            raise Malformed(f"{cell} is off the board, which runs from A1 to {self.names[-1]}.") from None

    def mask(self, cells: Iterable[Cell]) -> Mask:
        mask = 0
        for cell in cells:
            mask |= 1 << self.index(cell)
        return mask

    def cells(self, mask: Mask) -> list[Cell]:
        """The cells of a set, by row and then by column."""
        return [self.names[index] for index in indexes(mask)]

    def corners(self, outline: Outline) -> list[int]:
        """Wherever the figure fits, in row order: the top left cell of the box around it."""
        height, width = map(max, zip(*outline, strict=True))
        return [r * self.columns + c for r in range(self.rows - height) for c in range(self.columns - width)]

    def placements(self, outline: Outline) -> list[Mask]:
        """The cells that the figure covers from each of its `corners`."""
        at_first_cell = sum(1 << (row * self.columns + column) for row, column in outline)
        return [at_first_cell << corner for corner in self.corners(outline)]

    def in_line_with(self, mask: Mask) -> Mask:
        """The cells that continue two neighbours of the set along their row or their column."""
        left = right = up = down = mask
        # Two steps in each direction, of which the first must land within the set.
        for kept in (mask, self.everything):
            left, right = (left & self._has_left) >> 1 & kept, (right & self._has_right) << 1 & kept
            up, down = up >> self.columns & kept, down << self.columns & kept
        return left | right | up | down

    def with_sides(self, mask: Mask) -> Mask:
        """The cells, and those that share a side with one."""
        return self._widen(mask) | self._heighten(mask)

    def with_corners(self, mask: Mask) -> Mask:
        """The cells, and those that share a side or a corner with one."""
        return self._heighten(self._widen(mask))

    def _widen(self, mask: Mask) -> Mask:
        return mask | (mask & self._has_left) >> 1 | (mask & self._has_right) << 1

    def _heighten(self, mask: Mask) -> Mask:
        return (mask | mask >> self.columns | mask << self.columns) & self.everything


@cache
def board_of(size: int) -> Board:
    return Board(size, size)


def indexes(mask: Mask) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
