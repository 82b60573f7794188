"""The chance that a ship lies in each berth, given the answers and the opponent's likely habits.

Ships are taken to be independent, except that each hit has exactly one owner.
"""

from typing import NamedTuple

import numpy as np

from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.naval.berth_chart import BerthChart, Indexes, sums
from fleetfire.strategies.naval.density import Scores
from fleetfire.strategies.naval.drift import berth_weights
from fleetfire.strategies.naval.evidence import Evidence, evidence_of
from fleetfire.strategies.naval.explanations import Explanations, Unexplained, explain
from fleetfire.strategies.naval.habits import Habits, habits_of_a_stranger
from fleetfire.strategies.naval.view import NavalView


class Odds(NamedTuple):
    chart: BerthChart
    explanations: Explanations
    berths: Scores
    """For each berth of the chart, the chance that a ship lies there."""
    habits: Scores
    """The chance of each habit, now."""
    likings: Scores
    """For each habit, the weight of each of the explanations' berths."""
    trust: Scores
    """For each habit, what multiplies those weights to give a whole fleet's."""


def odds_of(view: NavalView, evidence: Evidence, budget: TimeBudget) -> Odds:
    """`evidence` is that of the view's present round. Raises `Unexplained`."""
    if view.rules.wind:
        # Where ships were placed says little of where they are.
        return _weigh(
            evidence, Habits(np.array([1.0, 0]), berth_weights(view)[np.newaxis], np.ones(2)), budget
        )
    habits = habits_of_a_stranger(evidence.chart, evidence.touching)
    for shots in view.earlier:
        try:
            last = _weigh(evidence_of(view.rules, shots), habits, budget)
        except Unexplained:
            # A round of lies teaches nothing.
            continue
        habits = habits.in_rematch(evidence.chart, last.habits, last.berths)
    return _weigh(evidence, habits, budget)


def _weigh(evidence: Evidence, habits: Habits, budget: TimeBudget) -> Odds:
    if budget.has_run_out():
        raise Unexplained
    chart, found = evidence.chart, explain(evidence, budget)
    likings = habits.likings.take(found.berths, axis=1)
    likings = np.concatenate((likings, likings * found.is_apart))
    trust = habits.trust * habits.fit ** (_unsettled(evidence) - 1)
    claims = _row_sums(found.claims, likings, found.claim_count)
    joint = claims.take(found.table, axis=1).prod(axis=2) * found.ways * trust[:, np.newaxis]
    if not (total := joint.sum()) > 0:
        raise Unexplained
    joint /= total
    held = _row_sums(found.table.ravel(), joint.repeat(sum(chart.ships), axis=1), found.claim_count)
    # A claim's chance goes to its berths in proportion to their weights.
    per_weight = held / np.maximum(claims, 1e-300)
    berths = np.zeros(len(chart.masks))
    berths[found.berths] = (per_weight.take(found.claims, axis=1) * likings).sum(axis=0)
    return Odds(chart, found, berths, joint.sum(axis=1), likings, trust)


def _unsettled(evidence: Evidence) -> float:
    """Roughly the share of pairs of ships of which the answers do not yet show that they do not clash.

    A crowded habit gains with each pair that turns out to fit, since a player who has it made sure of that.
    """
    ships = sum(evidence.chart.ships)
    unfound = ships * (1 - evidence.hits.bit_count() / evidence.chart.fleet_cells)
    return unfound * (unfound - 1) / (ships * (ships - 1)) if unfound > 1 else 0


def _row_sums(bins: Indexes, rows: Scores, count: int) -> Scores:
    offsets = np.arange(0, len(rows) * count, count)[:, np.newaxis]
    return sums((bins + offsets).ravel(), rows.ravel(), len(rows) * count).reshape(len(rows), count)
