"""The `hard` level: fire where the ships afloat have the most ways to lie."""

from random import Random

import numpy as np

from fleetfire.games.board import Cell
from fleetfire.games.moves import Fire
from fleetfire.games.naval.fleet import claimed_by
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.naval.density import Flags, Liking, Scores, density, flags_of, mask_of
from fleetfire.strategies.naval.drift import as_liking
from fleetfire.strategies.naval.medium import neighbours
from fleetfire.strategies.naval.view import NavalView
from fleetfire.strategies.naval.weapons import best_weapon, blaze_of
from fleetfire.strategies.naval.wrecks import find_wrecks


def hard(view: NavalView, rng: Random, budget: TimeBudget, liking: Liking | None = None) -> Fire:
    """`liking` tells it how the opponent places ships, to measure what knowing that is worth."""
    rules, board = view.rules, view.rules.board
    if view.gusts:
        liking = as_liking(view)
    wrecks = find_wrecks(view, budget)
    blaze = blaze_of(view)
    open_mask = view.hit_mask & ~wrecks.cells & ~blaze.ships
    leads = neighbours(rules, open_mask)
    open_hits = flags_of(open_mask, board.area)
    beside_hits = flags_of(leads, board.area)
    clear_of_wrecks = ~flags_of(claimed_by(rules, wrecks.cells), board.area)
    unused = flags_of(blaze.targets, board.area)

    def count() -> Scores | None:
        total = np.zeros(board.area)
        for shape, ships in wrecks.afloat.items():
            if budget.has_run_out():
                return None
            total += ships * density(
                rules, shape, unused=unused & clear_of_wrecks, open_hits=open_hits, liking=liking
            )
        return total

    # Out of time, the last whole count stands. Before the first, every cell is as good as another.
    scores: Scores = np.ones(board.area)
    cells: list[Cell] = []
    for _ in range(view.salvo):
        # A hunting shot will probably miss, so the rest of the salvo counts again as if it had, and spreads
        # out. A follow-up will probably hit: taking it for a miss would turn the salvo away from the ship.
        if not (cells and open_mask) and (counted := count()) is not None:
            scores = counted
        index = _best(scores, unused, beside_hits, rng)
        cells.append(board.names[index])
        unused[index] = False
    in_doubt = (mask_of(scores > 0) | board.mask(cells)) & blaze.targets
    return best_weapon(view, Fire(cells=cells), rng, in_doubt=in_doubt, leads=leads)


def _best(scores: Scores, unused: Flags, beside_hits: Flags, rng: Random) -> int:
    follow_ups = unused & beside_hits & (scores > 0)
    choices = follow_ups if follow_ups.any() else unused
    ties = np.flatnonzero(choices & (scores == scores[choices].max()))
    return int(ties[rng.randrange(len(ties))])
