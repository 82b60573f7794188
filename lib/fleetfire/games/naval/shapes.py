"""Ships' shapes, and every way to lay one on a sea."""

from functools import lru_cache

from fleetfire.games.board import Board, Mask, Outline

# Rows of `*` (ship) and `.` (water).
Shape = tuple[str, ...]


def straight(length: int) -> Shape:
    return ("*" * length,)


@lru_cache(maxsize=1024)
def is_straight(shape: Shape) -> bool:
    """Whether the ship is one unbroken row or column."""
    outlines = rotations(shape)
    return rotations(straight(len(outlines[0])))[0] in outlines


@lru_cache(maxsize=1024)
def rotations(shape: Shape) -> tuple[Outline, ...]:
    """The distinct outlines under clockwise quarter turns, the shape as drawn first. None is mirrored."""
    points = [(row, column) for row, line in enumerate(shape) for column, c in enumerate(line) if c == "*"]
    outlines = []
    for _ in range(4):
        top, left = map(min, zip(*points, strict=True))
        outlines.append(tuple(sorted((row - top, column - left) for row, column in points)))
        points = [(column, -row) for row, column in points]
    return tuple(dict.fromkeys(outlines))


@lru_cache(maxsize=128)
def placements(shape: Shape, board: Board) -> tuple[Mask, ...]:
    """Every set of cells that the ship can cover on an empty sea: by rotation, then row, then column."""
    return tuple(mask for masks in _by_rotation(shape, board) for mask in masks)


@lru_cache(maxsize=1024)
def placements_over(shape: Shape, board: Board, index: int) -> tuple[Mask, ...]:
    """Those of the ship's placements that cover one cell: by rotation, then from the bottom right."""
    cell = 1 << index
    return tuple(mask for masks in _by_rotation(shape, board) for mask in reversed(masks) if mask & cell)


@lru_cache(maxsize=128)
def _by_rotation(shape: Shape, board: Board) -> list[list[Mask]]:
    return [board.placements(outline) for outline in rotations(shape)]
