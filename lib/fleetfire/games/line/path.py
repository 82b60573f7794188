"""The one path that both players grow, and the strokes that can extend it."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from fleetfire.games.board import Board, Mask


class Stroke(NamedTuple):
    start: int
    end: int
    # The dots that it touches after its start.
    dots: Mask
    # The squares that it crosses as a diagonal, each named by its top left dot.
    squares: Mask


class Path(NamedTuple):
    dots: Mask = 0
    squares: Mask = 0
    # Empty before the first stroke. In order, so that equal positions are equal.
    ends: tuple[int, ...] = ()

    def allows(self, stroke: Stroke) -> bool:
        return not (stroke.dots & self.dots or stroke.squares & self.squares)

    def after(self, stroke: Stroke) -> "Path":
        ends = self.ends or (stroke.start, stroke.start)
        kept = ends[1] if ends[0] == stroke.start else ends[0]
        return Path(
            self.dots | stroke.dots | 1 << stroke.start,
            self.squares | stroke.squares,
            (kept, stroke.end) if kept < stroke.end else (stroke.end, kept),
        )


@cache
def strokes_from(board: Board, start: int) -> tuple[Stroke, ...]:
    """Every straight stroke from a dot on an empty board."""
    strokes = []
    for down, right in set(product((-1, 0, 1), repeat=2)) - {(0, 0)}:
        row, column = board.point(start)
        dots = squares = 0
        while (end := board.at(row + down, column + right)) is not None:
            if down and right:
                squares |= board.mask([board.name_at(min(row, row + down), min(column, column + right))])
            row, column = row + down, column + right
            dots |= 1 << end
            strokes.append(Stroke(start, end, dots, squares))
    return tuple(sorted(strokes))


def legal_strokes(board: Board, path: Path) -> Iterator[Stroke]:
    """An opening stroke comes once, not once from each of its ends."""
    if not path.ends:
        return (s for start in range(board.area) for s in strokes_from(board, start) if start < s.end)
    return (stroke for end in path.ends for stroke in strokes_from(board, end) if path.allows(stroke))
