"""The board: which cells there are, where its edges lie, and which cells are neighbours.

A cell is a name such as `A1` on the wire, an index in row order inside, and a bit in a set of cells.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from string import ascii_uppercase
from typing import Annotated, Literal, get_args
from weakref import WeakValueDictionary

from pydantic import StringConstraints

from fleetfire.games.errors import Malformed

Cell = Annotated[str, StringConstraints(pattern=r"^[A-Z]([1-9]|1[0-9]|2[0-6])$")]

# A set of cells: bit i stands for the cell with index i.
Mask = int
# A row and a column, counted from 0.
Point = tuple[int, int]
# The points of a figure in row order, moved against the top and the left edge.
Outline = tuple[Point, ...]
# North is toward row A, and west toward column 1.
Direction = Literal["north", "east", "south", "west"]
# Clockwise.
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)


class Board:
    """Get one from `rules.board`. Equal boards are then one object, and so good keys of a cache."""

    def __init__(self, rows: int, columns: int, islands: Iterable[Cell] = (), *, wraps: bool = False) -> None:
        # Opposite edges are joined.
        self.wraps = wraps
        self.rows, self.columns, self.area = rows, columns, rows * columns
        self.names: tuple[Cell, ...] = tuple(
            f"{row}{column}" for row in ascii_uppercase[:rows] for column in range(1, columns + 1)
        )
        self.everything: Mask = (1 << self.area) - 1
        self._indexes = {name: index for index, name in enumerate(self.names)}
        self.islands: Mask = self.mask(islands)
        self.water: Mask = self.everything & ~self.islands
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
        if self.wraps:
            row, column = row % self.rows, column % self.columns
        return row * self.columns + column if 0 <= row < self.rows and 0 <= column < self.columns else None

    def name_at(self, row: int, column: int) -> Cell:
        """For a point that is known to be on the board."""
        return self.names[row % self.rows * self.columns + column % self.columns]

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
        return list(self._berths(outline).values())

    def placements(self, outline: Outline) -> list[Mask]:
        """The cells that the figure covers from each of its `corners`."""
        return list(self._berths(outline))

    def _berths(self, outline: Outline) -> dict[Mask, int]:
        height, width = map(max, zip(*outline, strict=True))
        if height >= self.rows or width >= self.columns:
            return {}
        berths: dict[Mask, int] = {}
        first_in_row = sum(1 << (row * self.columns + column) for row, column in outline)
        for row in range(self.rows if self.wraps else self.rows - height):
            mask = first_in_row
            for column in range(self.columns if self.wraps else self.columns - width):
                # A ship that goes all the way round lies on the same cells from several corners.
                if not mask & self.islands:
                    berths.setdefault(mask, row * self.columns + column)
                mask = self.shifted(mask, "east")
            first_in_row = self.shifted(first_in_row, "south")
        return berths

    def shifted(self, mask: Mask, toward: Direction) -> Mask:
        """Each cell's neighbour on that side, island or not. Only a joined edge has one beyond it."""
        last_row, last_column = self.area - self.columns, self.columns - 1
        match toward:
            case "north":
                moved, around = mask >> self.columns, mask << last_row
            case "south":
                moved, around = mask << self.columns, mask >> last_row
            case "west":
                moved, around = (mask & self._has_left) >> 1, (mask & ~self._has_left) << last_column
            case "east":
                moved, around = (mask & self._has_right) << 1, (mask & ~self._has_right) >> last_column
        return (moved | around if self.wraps else moved) & self.everything

    def in_line_with(self, mask: Mask) -> Mask:
        """The cells that continue two neighbours of the set along their row or their column."""
        beyond = 0
        for toward in DIRECTIONS:
            beyond |= self.shifted(self.shifted(mask, toward) & mask, toward)
        return beyond

    def with_sides(self, mask: Mask) -> Mask:
        """The cells, and those that share a side with one."""
        return self._widen(mask) | self._heighten(mask)

    def with_corners(self, mask: Mask) -> Mask:
        """The cells, and those that share a side or a corner with one."""
        return self._heighten(self._widen(mask))

    def _widen(self, mask: Mask) -> Mask:
        if self.wraps:
            return mask | self.shifted(mask, "west") | self.shifted(mask, "east")
        return mask | (mask & self._has_left) >> 1 | (mask & self._has_right) << 1

    def _heighten(self, mask: Mask) -> Mask:
        if self.wraps:
            return mask | self.shifted(mask, "north") | self.shifted(mask, "south")
        return (mask | mask >> self.columns | mask << self.columns) & self.everything


def board_of(
    size: int, columns: int | None = None, islands: tuple[Cell, ...] = (), wraps: bool = False
) -> Board:
    return _board(size, columns or size, islands, wraps)


# A board that something still holds, such as an opening book, stays the same object when the cache drops it.
_held: WeakValueDictionary[tuple[int, int, tuple[Cell, ...], bool], Board] = WeakValueDictionary()


# Bounded, since anyone can ask for islands.
@lru_cache(maxsize=256)
def _board(rows: int, columns: int, islands: tuple[Cell, ...], wraps: bool) -> Board:
    return _held.setdefault((rows, columns, islands, wraps), Board(rows, columns, islands, wraps=wraps))


def indexes(mask: Mask) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
