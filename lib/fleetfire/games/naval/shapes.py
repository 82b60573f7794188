"""Ships' shapes, and every way to lay one on a sea."""

from functools import lru_cache

from fleetfire.games.board import Mask

# Rows of `*` (ship) and `.` (water).
Shape = tuple[str, ...]
# (row, column) pairs in row order, moved against the top and the left edge.
Outline = tuple[tuple[int, int], ...]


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
        outlines.append(outline_of(points))
        points = [(column, -row) for row, column in points]
    return tuple(dict.fromkeys(outlines))


def outline_of(points: list[tuple[int, int]]) -> Outline:
    top = min(row for row, _ in points)
    left = min(column for _, column in points)
    return tuple(sorted((row - top, column - left) for row, column in points))


@lru_cache(maxsize=128)
def placements(shape: Shape, size: int) -> tuple[Mask, ...]:
    """Every set of cells that the ship can cover on an empty sea: by rotation, then row, then column."""
    return tuple(
        in_corner << (row * size + column)
        for _, in_corner, rows, columns in _moorings(shape, size)
        for row in rows
        for column in columns
    )


def placements_over(shape: Shape, size: int, index: int) -> list[Mask]:
    """Those of the ship's placements that cover one cell."""
    row, column = divmod(index, size)
    return [
        in_corner << ((row - down) * size + column - right)
        for outline, in_corner, rows, columns in _moorings(shape, size)
        for down, right in outline
        if row - down in rows and column - right in columns
    ]


@lru_cache(maxsize=1024)
def _moorings(shape: Shape, size: int) -> tuple[tuple[Outline, Mask, range, range], ...]:
    """Each rotation, its cells in the top left corner, and how far down and right it can move from there."""
    return tuple(
        (
            outline,
            sum(1 << (row * size + column) for row, column in outline),
            range(size - max(row for row, _ in outline)),
            range(size - max(column for _, column in outline)),
        )
        for outline in rotations(shape)
    )
