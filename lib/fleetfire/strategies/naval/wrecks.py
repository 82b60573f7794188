"""Working out which hits belong to sunk ships. A sinking names one cell, and ships may lie side by side."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fleetfire.games.board import Mask
from fleetfire.games.naval.fleet import claimed_by
from fleetfire.games.naval.shapes import Shape, placements_over
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.naval.view import NavalView

# Hulls tried for one decision. Only a crowd of touching ships that sink unnamed comes near it.
MAX_STEPS = 3000


class Wrecks(NamedTuple):
    cells: Mask
    """The hits that lie on a sunk ship, whichever way the sinkings are explained."""
    afloat: Counter[Shape]
    """How many ships of each shape may still be afloat."""


class _Hull(NamedTuple):
    """A ship that one sinking could have been."""

    shape: Shape
    cells: Mask


def find_wrecks(view: NavalView, budget: TimeBudget) -> Wrecks:
    fleet = Counter(ship.shape for ship in view.rules.fleet)
    cells, afloat = view.hit_mask, Counter[Shape]()
    is_explained = False
    for explanation in _explanations(sorted(_hulls(view, budget), key=len), fleet, budget):
        is_explained = True
        cells &= explanation.cells
        afloat |= explanation.afloat
    return Wrecks(cells, afloat) if is_explained else _as_announced(view)


def _hulls(view: NavalView, budget: TimeBudget) -> Iterator[list[_Hull]]:
    """For each sinking, the ships that its shot could have completed."""
    rules, board = view.rules, view.rules.board
    hits = 0
    for shot in view.shots:
        if shot.outcome == "MISS":
            continue
        index = board.index(shot.cell)
        if shot.outcome == "HIT":
            hits |= 1 << index
        elif budget.has_run_out():
            yield []
        else:
            shapes = dict.fromkeys(ship.shape for ship in rules.fleet if shot.ship in (None, ship.ship))
            elsewhere = ~(hits | 1 << index)
            yield [
                _Hull(shape, cells)
                for shape in shapes
                for cells in placements_over(shape, board, index)
                if not cells & elsewhere and claimed_by(rules, cells) & view.hit_mask == cells
            ]


def _explanations(sinkings: list[list[_Hull]], fleet: Counter[Shape], budget: TimeBudget) -> Iterator[Wrecks]:
    """The ways to give each sinking a hull of its own, as far as steps and time allow."""
    afloat = fleet.copy()
    steps = 0

    def explain(depth: int, taken: Mask) -> Iterator[Wrecks]:
        nonlocal steps
        if depth == len(sinkings):
            yield Wrecks(taken, +afloat)
            return
        for hull in sinkings[depth]:
            steps += 1
            if steps > MAX_STEPS or budget.has_run_out():
                return
            if afloat[hull.shape] and not hull.cells & taken:
                afloat[hull.shape] -= 1
                yield from explain(depth + 1, taken | hull.cells)
                afloat[hull.shape] += 1

    return explain(0, 0)


def _as_announced(view: NavalView) -> Wrecks:
    """What is left to go by when the answers contradict each other, or time is up."""
    sinkings = [shot for shot in view.shots if shot.outcome == "SUNK"]
    named = {shot.ship for shot in sinkings}
    return Wrecks(
        cells=view.rules.board.mask(shot.cell for shot in sinkings),
        afloat=Counter(ship.shape for ship in view.rules.fleet if ship.ship not in named),
    )
