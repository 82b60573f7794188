"""The `expert` level: weigh the explanations of the answers, plan the hunt, and search the endgame."""

from random import Random

import numpy as np

from fleetfire.games.moves import Fire
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.naval.aim import worth
from fleetfire.strategies.naval.density import Flags, Scores, flags_of
from fleetfire.strategies.naval.endgame import best_ending
from fleetfire.strategies.naval.evidence import Evidence, evidence_of
from fleetfire.strategies.naval.expert_weapons import expert_weapon
from fleetfire.strategies.naval.explanations import Unexplained
from fleetfire.strategies.naval.hard import hard
from fleetfire.strategies.naval.memo import Memo
from fleetfire.strategies.naval.odds import Odds, odds_of
from fleetfire.strategies.naval.view import NavalView
from fleetfire.strategies.naval.weapons import blaze_of

# The shares of the budget after which it gives up explaining, and stops refining its aim. What the first
# leaves is for `hard`, and what the second leaves is for the step that is under way.
_EXPLAINING, _AIMING = 0.4, 0.6
# What a shot that sinks a ship is worth, where that would shrink the salvo.
_RELUCTANCE = 0.005
SURE = 0.999

# First rounds open alike, so the best cells of their early positions are kept, in some 10 MB.
_OPENING_SHOTS = 14
_OPENINGS = Memo[list[int]](25_000)


def expert(view: NavalView, rng: Random, budget: TimeBudget) -> Fire:
    explaining, aiming = budget.share(_EXPLAINING), budget.share(_AIMING)
    try:
        if budget.has_run_out():
            raise Unexplained
        evidence = evidence_of(view.rules, view.standing)
        if view.salvo > 1 or view.ammo is not None:
            return _salvo_or_weapon(view, odds_of(view, evidence, explaining), rng, aiming)
        is_opening = len(view.shots) <= _OPENING_SHOTS and not (view.earlier or view.rules.wind)
        cells = _OPENINGS.get(evidence.key) if is_opening else None
        if cells is None:
            cells = _single_shots(view, evidence, odds_of(view, evidence, explaining), aiming)
            if is_opening and not aiming.has_run_out():
                _OPENINGS.keep(evidence.key, cells)
        return Fire(cells=[evidence.chart.board.names[rng.choice(cells)]])
    except Unexplained:
        return hard(view, rng, budget)


def _single_shots(view: NavalView, evidence: Evidence, odds: Odds, budget: TimeBudget) -> list[int]:
    """The best cells for one shot from the gun."""
    chart, unstruck = odds.chart, odds.explanations.unstruck
    targets = flags_of(evidence.unused, chart.board.area)
    untouched = odds.berths * (unstruck == chart.lengths)
    hitting, sinking = _on_struck_ships(odds, odds.berths - untouched, unstruck, targets)
    # A sure hit must be made some time, and its answer is of most use now.
    if hitting.max() > SURE:
        return _best(hitting, targets)
    if view.forecast:
        # A plan for the hunt would not outlast the next gust.
        return _best(hitting + chart.cover.by_cell(untouched), targets)
    if (ending := best_ending(view, odds, budget)) is not None:
        return [ending]
    return _best(
        worth(chart, view.rules.touching, untouched=untouched, struck=hitting, sinking=sinking), targets
    )


def _salvo_or_weapon(view: NavalView, odds: Odds, rng: Random, budget: TimeBudget) -> Fire:
    board, blaze = odds.chart.board, blaze_of(view)
    if blaze.ships:
        odds = odds._replace(berths=odds.berths * (odds.chart.cover.cells_among(blaze.ships) == 0))
    targets = flags_of(blaze.targets, board.area)
    gun = Fire(cells=[board.names[cell] for cell in _salvo(view, odds, targets.copy(), rng, budget)])
    return gun if view.ammo is None else expert_weapon(view, odds, targets, gun)


def _salvo(view: NavalView, odds: Odds, targets: Flags, rng: Random, budget: TimeBudget) -> list[int]:
    chart, unstruck = odds.chart, odds.explanations.unstruck
    untouched = odds.berths * (unstruck == chart.lengths)
    struck = odds.berths - untouched
    # With a shot for each ship afloat, a ship that is kept a hit short of sinking is one more shot a turn.
    holds_back = view.rules.salvo == "enemy_ships" and view.salvo > 1
    cells: list[int] = []
    while len(cells) < view.salvo:
        # Out of time, the last scores stand.
        if not cells or not budget.has_run_out():
            if cells:
                # The rest of the salvo looks for what the last shot does not find.
                is_under_fire = chart.cover.cells_among(1 << cells[-1])
                untouched, unstruck = untouched * (1 - is_under_fire), unstruck - is_under_fire
            hitting, sinking = _on_struck_ships(odds, struck, unstruck, targets)
            if holds_back:
                hitting, sinking = hitting - (1 - _RELUCTANCE) * sinking, np.zeros_like(sinking)
            scores = worth(
                chart,
                view.rules.touching,
                untouched=untouched,
                struck=hitting,
                sinking=sinking,
                salvo=view.salvo,
            )
        cells.append(rng.choice(_best(scores, targets)))
        targets[cells[-1]] = False
    return cells


def _on_struck_ships(odds: Odds, struck: Scores, unstruck: Scores, targets: Flags) -> tuple[Scores, Scores]:
    """For each cell, the chances of hitting and of sinking a ship that has been hit before."""
    cover = odds.chart.cover.narrowed(struck)
    return cover.by_cell(struck) * targets, cover.by_cell(struck * (unstruck == 1)) * targets


def _best(scores: Scores, targets: Flags) -> list[int]:
    # A cell on which no ship can lie scores 0, and comes after those that score less.
    if (possible := targets & (scores != 0)).any():
        targets = possible
    # Rounding must not choose among cells that are equal by symmetry.
    ties: list[int] = (targets & (scores >= scores[targets].max() - 1e-9)).nonzero()[0].tolist()
    return ties
