"""The figures from which `aim` works out what a shot at each cell is worth.

The likeliest cell is seldom the best. A game lasts until the smallest ship is found, and shots that leave
gaps no wider than that ship find it sooner. A checkerboard is one such plan; `_plan` finds one for any shape
on any sea.

The last axis of an array runs over cells or berths. The trainer puts an axis of games before it.
"""

from typing import NamedTuple, Protocol

from fleetfire.strategies.naval.density import Scores

_PASSES, _JOINT_PASSES = 4, 3
# In the joint plan, what each other ship counts for beside the target.
_OTHER_SHIP = 0.4
# Keeps a cell or a berth that has no weight from dividing by zero.
_TRACE = 1e-15


class Sums(Protocol):
    def by_berth(self, of_cells: Scores) -> Scores: ...
    def by_cell(self, of_berths: Scores) -> Scores: ...


class Ships(NamedTuple):
    """Some untouched ships, as the chance that one lies in each berth."""

    cover: Sums
    berths: Scores

    def found(self, counting: Scores | float = 1.0) -> Scores:
        """For each cell, the chance of finding one, with each berth counting so much."""
        return self.cover.by_cell(self.berths * counting)

    def shared(self, pull: Scores) -> Scores:
        """Each berth hands its chance to its cells, in proportion to their pull."""
        return pull * self.cover.by_cell(self.berths / (self.cover.by_berth(pull) + _TRACE))

    def crowded(self, rivals: Scores) -> Scores:
        """As `found`, for berths that other ships may take. `rivals` is their chance on each cell."""
        taken = self.cover.by_berth(rivals)
        return self.found(taken / (1 + taken))


class Features(NamedTuple):
    """Each is a kind of chance, by cell. The target is the smallest ship that is probably untouched."""

    struck: Scores
    """Of hitting a ship that has been hit before."""
    sinking: Scores
    """Of sinking one, which says more than a hit."""
    target: Scores
    """Of finding the target."""
    others: Scores
    """Of finding any other untouched ship."""
    target_crowded: Scores
    others_crowded: Scores
    """The odds let untouched ships overlap others. These two are the parts that are in doubt for that."""
    target_peak: Scores
    others_peak: Scores
    """Those chances squared, as a share of the highest."""
    draft: Scores
    """The cell's share of the target after one pass of `_plan`."""
    plan: Scores
    long_plan: Scores
    """Its share after more passes. One that grows marks a cell that the plan needs."""
    struck_in_plan: Scores
    """Of hitting a struck ship at a cell of the plan, which then has no need of it."""
    others_draft: Scores
    """As `draft`, for the other ships."""
    target_joint: Scores
    others_joint: Scores
    """Its shares in a plan for all the untouched ships."""


def features_of(struck: Scores, sinking: Scores, target: Ships, others: Ships) -> Features:
    of_target, of_others = target.found(), others.found()
    draft = _plan(target, of_target, 1)
    plan = _plan(target, draft, _PASSES - 1)
    joint = of_target + of_others
    for _ in range(_JOINT_PASSES):
        target_joint, others_joint = target.shared(joint * joint), others.shared(joint * joint)
        joint = target_joint + _OTHER_SHIP * others_joint
    return Features(
        struck=struck,
        sinking=sinking,
        target=of_target,
        others=of_others,
        target_crowded=target.crowded(struck + of_others),
        others_crowded=others.crowded(struck + of_target),
        target_peak=of_target * _relative(of_target),
        others_peak=of_others * _relative(of_others),
        draft=draft,
        plan=plan,
        long_plan=_plan(target, plan, _PASSES),
        struck_in_plan=struck * plan,
        others_draft=_plan(others, of_others, 1),
        target_joint=target_joint,
        others_joint=others_joint,
    )


def _plan(ships: Ships, shares: Scores, passes: int) -> Scores:
    """Large shares grow with each pass, until a few cells that together lie on every berth have it all."""
    for _ in range(passes):
        shares = ships.shared(shares * shares)
    return shares


def _relative(of_cells: Scores) -> Scores:
    relative: Scores = of_cells / (of_cells.max(axis=-1, keepdims=True) + _TRACE)
    return relative
