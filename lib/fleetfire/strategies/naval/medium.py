"""The `medium` level: fire at random, and follow up each hit as a person would."""

from random import Random

from fleetfire.games.board import Cell, Mask
from fleetfire.games.moves import Fire
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.naval.shapes import is_straight
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.naval.view import NavalView
from fleetfire.strategies.naval.weapons import best_weapon, blaze_of
from fleetfire.strategies.naval.wrecks import find_wrecks


def medium(view: NavalView, rng: Random, budget: TimeBudget) -> Fire:
    board = view.rules.board
    blaze = blaze_of(view)
    open_hits = view.hit_mask & ~find_wrecks(view, budget).cells & ~blaze.ships
    if _is_scouting(view):
        open_hits = 0
    unused, leads = blaze.targets, neighbours(view.rules, open_hits)
    cells: list[Cell] = []
    for targets in (board.in_line_with(open_hits), leads, board.everything):
        choices = board.cells(targets & unused)
        cells += rng.sample(choices, min(len(choices), view.salvo - len(cells)))
        if len(cells) == view.salvo:
            break
        unused &= ~targets
    return best_weapon(view, Fire(cells=cells), rng, in_doubt=blaze.targets, leads=leads)


def neighbours(rules: NavalRules, hits: Mask) -> Mask:
    """The hits and the cells beside them; for a fleet with shaped ships, those at their corners too."""
    if all(is_straight(ship.shape) for ship in rules.fleet):
        return rules.board.with_sides(hits)
    return rules.board.with_corners(hits)


def _is_scouting(view: NavalView) -> bool:
    """With a shot for each ship afloat, sinking ships one by one is slower than firing at random.

    So it looks for them all first, until a third of their cells are hit.
    """
    rules = view.rules
    return (
        rules.salvo == "enemy_ships" and view.salvo > 1 and 3 * view.hit_mask.bit_count() < rules.fleet_cells
    )
