"""Searches on a checkerboard, finishes off what it hits, and hides along the coast. For any naval game."""

import random

from fleetfire import random_fleet

NAME = "Hunter"


def move(view):
    hits = set(map(point, view.hits))

    def promise(cell):
        row, column = point(cell)
        score = random.random() + (row + column) % 2
        for down, right in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
            if (row + down, column + right) in hits:
                # Two hits in a row point at a third.
                score += 8 if (row + 2 * down, column + 2 * right) in hits else 2
        return score

    return sorted(view.unused, key=promise, reverse=True)[: view.salvo]


def place(rules):
    def cells_on_the_rim(fleet):
        return sum(bool({1, rules.size} & set(point(cell))) for ship in fleet for cell in ship.cells)

    return max((random_fleet(rules) for _ in range(5)), key=cells_on_the_rim)


def point(cell):
    """B7 is (2, 7)."""
    return ord(cell[0]) - ord("A") + 1, int(cell[1:])
