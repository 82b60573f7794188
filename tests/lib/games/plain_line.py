"""Hold That Line written a second time, on a list of points. It shares no logic with the referee."""

from functools import cache
from itertools import pairwise, permutations

from tests.lib.games.plain_model import board


def walk(start, end):
    """The points after `start` on the way to `end`, or None if the two are not in line."""
    down, right = end[0] - start[0], end[1] - start[1]
    length = max(abs(down), abs(right))
    if not length or not {abs(down), abs(right)} <= {0, length}:
        return None
    return [(start[0] + down // length * i, start[1] + right // length * i) for i in range(1, length + 1)]


def extended(points, start, end):
    """The path's points with one more line, from one end to the other, or None if it may not be drawn."""
    steps, points = walk(start, end), list(points or [start])
    if steps is None or start not in (points[0], points[-1]):
        return None
    points = (points if points[-1] == start else points[::-1]) + steps
    # Two steps cut each other exactly when they have the same midpoint.
    middles = {(a[0] + b[0], a[1] + b[1]) for a, b in pairwise(points)}
    return points if len(set(points)) == len(points) == len(middles) + 1 else None


@cache
def pairs(size):
    return list(permutations(sorted(board(size)), 2))


def legal_lines(size, points):
    return [(start, end) for start, end in pairs(size) if extended(points, start, end)]
