"""All that a round's answers say, in a form that is quick to test and to compare."""

from collections.abc import Hashable
from typing import NamedTuple

from fleetfire.games.board import Mask
from fleetfire.games.facts import Result
from fleetfire.games.naval.rules import NavalRules
from fleetfire.strategies.naval.berth_chart import BerthChart, chart_of


class Sinking(NamedTuple):
    cell: Mask
    hits: Mask
    """Those made by then, its own included."""
    kind: int | None
    """None if the ship was not named."""


class Evidence(NamedTuple):
    chart: BerthChart
    touching: bool
    announce: str
    hits: Mask
    sinkings: tuple[Sinking, ...]
    misses: Mask
    late_misses: Mask
    """Those of the misses that came after the last hit."""

    @property
    def key(self) -> Hashable:
        """For a memo, which must not keep the chart alive."""
        return self.chart.fingerprint, *self[1:]

    @property
    def unused(self) -> Mask:
        return self.chart.board.water ^ (self.hits | self.misses)


def evidence_of(rules: NavalRules, shots: tuple[Result, ...]) -> Evidence:
    chart = chart_of(rules)
    index = chart.board.index
    hits = misses = early_misses = 0
    sinkings = []
    for shot in shots:
        cell, outcome = 1 << index(shot.cell), shot.outcome
        if outcome == "MISS":
            misses |= cell
            continue
        hits, early_misses = hits | cell, misses
        if outcome == "SUNK":
            named = (chart.shapes.index(ship.shape) for ship in rules.fleet if ship.ship == shot.ship)
            sinkings.append(Sinking(cell, hits, next(named, None)))
    return Evidence(
        chart, rules.touching, rules.announce, hits, tuple(sinkings), misses, misses ^ early_misses
    )
