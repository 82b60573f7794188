"""Ships' shapes, and every way to lay one on a sea."""

from functools import lru_cache

from fleetfire.games.grid import Mask

# Rows of `*` (ship) and `.` (water).
Shape = tuple[str, ...]
# (row, column) pairs in row order, moved against the top and the left edge.
Outline = tuple[tuple[int, int], ...]


def straight(length: int) -> Shape:
    return ("*" * length,)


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
    masks: list[Mask] = []
    for outline in rotations(shape):
        in_corner = sum(1 << (row * size + column) for row, column in outline)
        rows = range(size - max(row for row, _ in outline))
        columns = range(size - max(column for _, column in outline))
        masks += [in_corner << (row * size + column) for row in rows for column in columns]
    return tuple(masks)
