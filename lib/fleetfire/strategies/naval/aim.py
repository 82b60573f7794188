"""What a shot at each cell is worth: its features, summed with the weights for this stage of the game."""

from functools import cache
from itertools import product

import numpy as np

from fleetfire.strategies.naval.aim_weights import WEIGHTS
from fleetfire.strategies.naval.berth_chart import BerthChart, Indexes, sums
from fleetfire.strategies.naval.density import Scores, flags_of
from fleetfire.strategies.naval.features import Features, Ships, features_of

_STAGES = (
    ("hunting", "following up"),
    ("short target", "long target"),
    ("alone", "one more", "several more"),
)
STAGES = [", ".join(words) for words in product(*_STAGES)]
# A hit is being followed up while some cell has this chance of being on its ship.
_LEAD = 0.2
# Not trained. The trainer fires single shots, and its weights cost half a turn more in `xl`.
_IN_A_SALVO = {"struck": 1, "sinking": 1, "target": 2, "others": 2, "target_joint": 2, "others_joint": 2}
# The trainer meets no habits. Until the first hit, a shot at the rim also tests for the likeliest one.
_CURIOSITY = 0.05
# In a sweep, beside finding a ship: the worth of hitting a struck one, and the cost of a shot next to one.
_URGENCY, _WASTE = 10, 0.3


def worth(
    chart: BerthChart, touching: bool, *, untouched: Scores, struck: Scores, sinking: Scores, salvo: int = 1
) -> Scores:
    """`untouched` is by berth. The chances of hitting and of sinking a struck ship are by cell."""
    ships = sums(chart.kinds, untouched, len(chart.ships))
    if not touching and chart.lengths[0] == 1 and ships[0] > 0.5:
        return _sweep(chart, untouched, struck)
    kind, stage = target_and_stage(chart, ships, struck)
    of_kind = untouched * (chart.kinds == kind)
    target, others = (Ships(chart.cover.narrowed(part), part) for part in (of_kind, untouched - of_kind))
    weights = (
        _weights()[stage] if salvo == 1 else np.array([_IN_A_SALVO.get(name, 0) for name in Features._fields])
    )
    total: Scores = weights @ np.array(features_of(struck, sinking, target, others))
    if ships.sum() > sum(chart.ships) - 0.5:
        total *= 1 + _CURIOSITY * flags_of(chart.board.rim, chart.board.area)
    return total


def target_and_stage(chart: BerthChart, ships: Scores, struck: Scores) -> tuple[Indexes, Indexes]:
    """The target's kind, and a place in `STAGES`. `ships` is the expected untouched of each kind."""
    kind = (ships > 0.5).argmax(axis=-1)
    is_following, is_long = struck.max(axis=-1) > _LEAD, chart.kind_lengths[kind] > 2
    count = ships.sum(axis=-1)
    return kind, 6 * is_following + 3 * is_long + (count > 1.5) + (count > 2.5)


@cache
def _weights() -> Scores:
    return np.array([[WEIGHTS[stage][name] for name in Features._fields] for stage in STAGES])


def _sweep(chart: BerthChart, untouched: Scores, struck: Scores) -> Scores:
    """No plan finds a ship of one cell: nearly all the open water must be struck, in whatever order.

    The only shots that can be saved are those beside a ship, where sinking it would have shown water.
    """
    hitting = _URGENCY * struck + chart.cover.by_cell(untouched)
    return np.where(hitting > 0, hitting - _WASTE * chart.borders.by_cell(untouched), 0)
