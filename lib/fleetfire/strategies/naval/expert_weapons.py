"""The `expert` level's choice of weapon, from the odds of each berth.

It counts on fire to clear much of the sea for nothing, and so can afford to open with bombs.
"""

import numpy as np

from fleetfire.games.board import Board
from fleetfire.games.moves import Fire
from fleetfire.strategies.naval.density import Flags, Scores, index_grid
from fleetfire.strategies.naval.odds import Odds
from fleetfire.strategies.naval.view import NavalView
from fleetfire.strategies.naval.weapons import SHARE_NEEDED, Offer, best_buy

# For each further cell of a burning ship, the fire strikes it and the water on both sides.
_BURNT = 3
# Less than that is saved in the end: bombs clear some of the same water, and incendiaries must be paid for.
_SAVED = 2


def expert_weapon(view: NavalView, odds: Odds, targets: Flags, gun: Fire) -> Fire:
    board, cover = odds.chart.board, odds.chart.cover
    in_doubt = (cover.by_cell(odds.berths) > 0) & targets
    blasts = _block_sums(in_doubt.astype(np.float64), board)
    # Of equal blasts, the one that is snug against cleared water leaves the most room for the next.
    centre = int(np.where(targets, blasts - _block_sums(blasts, board) / 100, -np.inf).argmax())
    unburnt = odds.berths * np.maximum(0, odds.explanations.unstruck - 1)
    burnt = _BURNT * cover.by_cell(unburnt)
    spark = int(np.where(targets, burnt, -np.inf).argmax())
    offers = (
        Offer(blasts[centre], Fire(cells=[board.names[centre]], weapon="bomb")),
        Offer(1 + burnt[spark], Fire(cells=[board.names[spark]], weapon="incendiary")),
    )
    saved = _SAVED * unburnt.sum() if "incendiary" in view.weapons else 0
    return best_buy(view, gun, offers, needed=max(1, SHARE_NEEDED * (in_doubt.sum() - saved)))


def _block_sums(of_cells: Scores, board: Board) -> Scores:
    """For each cell, the sum over the 3x3 block around it."""
    padded: Scores = np.append(of_cells, 0)[index_grid(board)[: board.rows + 2, : board.columns + 2]]
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return (rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]).ravel()
