"""Square boards. A cell is `A1` on the wire, an index in row order inside, and a bit in a set of cells."""

from collections.abc import Iterable, Iterator
from functools import cache
from string import ascii_uppercase
from typing import Annotated

from pydantic import StringConstraints

from fleetfire.games.errors import Malformed

Cell = Annotated[str, StringConstraints(pattern=r"^[A-Z]([1-9]|1[0-9]|2[0-6])$")]

# A set of cells: bit i stands for the cell with index i.
Mask = int


class Board:
    def __init__(self, size: int) -> None:
        self.size = size
        self.area = size * size
        self.names: tuple[Cell, ...] = tuple(
            f"{row}{column}" for row in ascii_uppercase[:size] for column in range(1, size + 1)
        )
        self.everything: Mask = (1 << self.area) - 1
        self._indexes = {name: index for index, name in enumerate(self.names)}
        first_column = sum(1 << (row * size) for row in range(size))
        self._has_left = self.everything & ~first_column
        self._has_right = self.everything & ~(first_column << (size - 1))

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

    def with_sides(self, mask: Mask) -> Mask:
        """The cells, and those that share a side with one."""
        return self._widen(mask) | self._heighten(mask)

    def with_corners(self, mask: Mask) -> Mask:
        """The cells, and those that share a side or a corner with one."""
        return self._heighten(self._widen(mask))

    def _widen(self, mask: Mask) -> Mask:
        return mask | (mask & self._has_left) >> 1 | (mask & self._has_right) << 1

    def _heighten(self, mask: Mask) -> Mask:
        return (mask | mask >> self.size | mask << self.size) & self.everything


@cache
def board_of(size: int) -> Board:
    return Board(size)


def indexes(mask: Mask) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
