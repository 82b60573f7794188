"""The `medium` level: it looks two moves ahead, at its own line and at the reply."""

from random import Random

from fleetfire.games.board import Board
from fleetfire.games.line.path import Path, Stroke, legal_strokes
from fleetfire.games.moves import Draw
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.line.view import LineView


def medium(view: LineView, rng: Random, budget: TimeBudget) -> Draw:
    return view.draw(rng.choice(best_in_sight(view.rules.board, view.path)))


def best_in_sight(board: Board, path: Path) -> list[Stroke]:
    """The strokes that force the last line on the opponent; failing that, those that are not the last."""
    outlooks = {stroke: _outlook(board, path.after(stroke)) for stroke in legal_strokes(board, path)}
    best = max(outlooks.values())
    return [stroke for stroke, outlook in outlooks.items() if outlook == best]


def _outlook(board: Board, path: Path) -> int:
    """For the seat that has just drawn: 1 has won, -1 has lost, and 0 cannot tell yet."""
    if not _goes_on(board, path):
        return -1
    return 0 if any(_goes_on(board, path.after(reply)) for reply in legal_strokes(board, path)) else 1


def _goes_on(board: Board, path: Path) -> bool:
    return any(legal_strokes(board, path))
