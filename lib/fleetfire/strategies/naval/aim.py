"""What a shot at each cell is worth: its chance of a hit, and its place in a plan to find every ship.

The likeliest cell is seldom the best. A game lasts until the smallest ship is found, and shots that leave
gaps no wider than that ship find it sooner. A checkerboard is one such plan; `_plan` finds one for any shape
on any sea.
"""

from typing import NamedTuple

import numpy as np

from fleetfire.strategies.naval.berth_chart import BerthChart, Cover, sums
from fleetfire.strategies.naval.density import Scores


class _Weights(NamedTuple):
    struck: float
    """The chance of hitting a ship that has been hit before."""
    sinking: float
    """The chance of sinking one, which says more than a hit."""
    untouched: float
    """The chance of finding a ship."""
    draft: float
    """The cell's share of the target after one pass of `_plan`."""
    plan: float
    """Its share after the last. One that has grown since the draft marks a cell that the plan needs."""
    joint_plan: float
    """Its share in a plan for all the untouched ships."""


# Fitted by policy gradient on uniform `classic` fleets. Only the ratios within a row matter.
_FOLLOWING_UP = _Weights(struck=1, sinking=0.7, untouched=2.7, draft=1.3, plan=0.6, joint_plan=0.5)
_HUNTING_SEVERAL = _Weights(struck=0.7, sinking=0, untouched=1, draft=-2.8, plan=3.5, joint_plan=1.1)
_HUNTING_THE_LAST = _Weights(struck=1.1, sinking=0, untouched=1, draft=0.3, plan=1.5, joint_plan=0)
_PASSES, _JOINT_PASSES = 5, 3
# In the joint plan, what each larger ship counts for beside the target.
_LARGER_SHIP = 0.4
# A hit is being followed up while some cell has this chance of being on its ship.
_LEAD = 0.2
# In a sweep, beside finding a ship: the worth of hitting a struck one, and the cost of a shot next to one.
_URGENCY, _WASTE = 10, 0.3
# Keeps a cell or a berth that has no weight from dividing by zero.
_TRACE = 1e-9


def worth(chart: BerthChart, touching: bool, *, untouched: Scores, struck: Scores, sinking: Scores) -> Scores:
    """`untouched` is by berth. The chances of hitting and of sinking a struck ship are by cell."""
    ships = sums(chart.kinds, untouched, len(chart.ships)).tolist()
    if not touching and chart.lengths[0] == 1 and ships[0] > 0.5:
        return _sweep(chart, untouched, struck)
    weights = _HUNTING_SEVERAL if sum(ships) > 1.5 else _HUNTING_THE_LAST
    if struck.max() > _LEAD:
        weights = _FOLLOWING_UP
    cover = chart.cover.narrowed(untouched)
    finding = cover.by_cell(untouched)
    total = weights.struck * struck + weights.sinking * sinking + weights.untouched * finding
    # The target is the smallest ship that is probably untouched.
    kind = next((kind for kind, expected in enumerate(ships) if expected > 0.5), None)
    if kind is None:
        return total
    target = untouched * (chart.kinds == kind)
    if weights.joint_plan:
        every_ship = target + _LARGER_SHIP * (untouched - target)
        total += weights.joint_plan * _plan(cover, every_ship, finding, _JOINT_PASSES)
    cover = cover.narrowed(target)
    draft = _plan(cover, target, cover.by_cell(target), 1)
    return total + weights.draft * draft + weights.plan * _plan(cover, target, draft, _PASSES - 1)


def _sweep(chart: BerthChart, untouched: Scores, struck: Scores) -> Scores:
    """No plan finds a ship of one cell: nearly all the open water must be struck, in whatever order.

    The only shots that can be saved are those beside a ship, where sinking it would have shown water.
    """
    hitting = _URGENCY * struck + chart.cover.by_cell(untouched)
    return np.where(hitting > 0, hitting - _WASTE * chart.borders.by_cell(untouched), 0)


def _plan(cover: Cover, berths: Scores, shares: Scores, passes: int) -> Scores:
    """Each berth hands its chance to its cells, in proportion to the square of what they had before.

    Large shares so grow with each pass, until a few cells that between them lie on every berth have it all.
    """
    for _ in range(passes):
        pull = shares * shares
        shares = pull * cover.by_cell(berths / (cover.by_berth(pull) + _TRACE**2))
    return shares
