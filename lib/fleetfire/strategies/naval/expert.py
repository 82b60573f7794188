"""The `expert` level: weigh the explanations of the answers, plan the hunt, and search the endgame."""

from random import Random

import numpy as np

from fleetfire.games.moves import Fire
from fleetfire.strategies.budget import Budget
from fleetfire.strategies.naval.aim import worth
from fleetfire.strategies.naval.arms import best_weapon, blaze_of
from fleetfire.strategies.naval.density import Flags, Scores, flags_of, mask_of
from fleetfire.strategies.naval.endgame import best_ending
from fleetfire.strategies.naval.explanations import Unexplained
from fleetfire.strategies.naval.hard import hard
from fleetfire.strategies.naval.odds import Odds, odds_of
from fleetfire.strategies.naval.view import NavalView

# The shares of the budget after which it gives up explaining, and stops refining its aim. What the first
# leaves is for `hard`, and what the second leaves is for the step that is under way.
_EXPLAINING, _AIMING = 0.5, 0.8
# What a shot that sinks a ship is worth, where that would shrink the salvo.
_RELUCTANCE = 0.005
_SURE = 0.999


def expert(view: NavalView, rng: Random, budget: Budget) -> Fire:
    explaining, aiming = budget.share(_EXPLAINING), budget.share(_AIMING)
    try:
        odds = odds_of(view, explaining)
    except Unexplained:
        return hard(view, rng, budget)
    grid, cover, blaze = view.rules.grid, odds.chart.cover, blaze_of(view)
    berths = odds.berths
    if blaze.ships:
        berths = berths * (cover.by_berth(1.0 * flags_of(blaze.ships, grid.area)) == 0)
    targets = flags_of(blaze.targets, grid.area)
    chances = cover.by_cell(berths) * targets
    # The search knows only single shots from the gun.
    is_plain = view.salvo == 1 and view.ammo is None
    if is_plain and chances.max() > _SURE:
        cells = [int(chances.argmax())]
    elif is_plain and (ending := best_ending(view, odds, aiming)) is not None:
        cells = [ending]
    else:
        cells = _salvo(view, odds, berths, targets, rng, aiming)
    gun = Fire(cells=[grid.names[cell] for cell in cells])
    if view.ammo is None:
        return gun
    in_doubt = mask_of(chances > 0) | grid.mask(gun.cells)
    return best_weapon(view, gun, rng, in_doubt=in_doubt, leads=mask_of(chances > 0.35))


def _salvo(
    view: NavalView, odds: Odds, berths: Scores, targets: Flags, rng: Random, budget: Budget
) -> list[int]:
    chart, unstruck = odds.chart, odds.explanations.unstruck
    untouched = berths * (unstruck == chart.lengths)
    struck = berths - untouched
    on_struck = chart.cover.narrowed(struck)
    # One shot for each ship afloat: a ship kept afloat, a hit short of sinking, is one more shot a turn.
    holds_back = view.rules.salvo == "enemy_ships"
    cells: list[int] = []
    targets = targets.copy()
    while True:
        if not cells or not budget.has_run_out():
            hitting = on_struck.by_cell(struck) * targets
            sinking = on_struck.by_cell(struck * (unstruck == 1)) * targets
            if holds_back:
                hitting, sinking = hitting - (1 - _RELUCTANCE) * sinking, 0 * sinking
            scores = worth(chart, untouched=untouched, struck=hitting, sinking=sinking)
            # A cell on which no ship can lie comes last: the others' scores may be negative.
            scores = np.where(scores == 0, scores.min() - 1, scores)
        cells.append(_best(scores, targets, rng))
        if len(cells) == view.salvo:
            return cells
        targets[cells[-1]] = False
        # The next shots look for what this one does not find.
        is_under_fire = chart.cover.by_berth(1.0 * (np.arange(chart.grid.area) == cells[-1]))
        untouched, unstruck = untouched * (1 - is_under_fire), unstruck - is_under_fire


def _best(scores: Scores, targets: Flags, rng: Random) -> int:
    # Rounding must not choose among cells that are equal by symmetry.
    ties = (targets & (scores >= scores[targets].max() - 1e-9)).nonzero()[0]
    return int(ties[rng.randrange(len(ties))])
