"""The `hard` level: perfect up to 4x4, and on larger boards once the end is within reach."""

from random import Random

from fleetfire.games.line.path import Stroke
from fleetfire.games.moves import Draw
from fleetfire.strategies.budget import Budget
from fleetfire.strategies.line.book import winning_strokes
from fleetfire.strategies.line.medium import best_in_sight
from fleetfire.strategies.line.solver import Solver
from fleetfire.strategies.line.view import LineView

# Positions for one decision, which bounds its time and its memory. On 4x4, a win takes some 30,000 at most.
MAX_STEPS = 50_000
# One stroke's turn at the search. The clock is read between turns, which is about every millisecond.
_SLICE = 500


def hard(view: LineView, rng: Random, budget: Budget) -> Draw:
    winners = winning_strokes(view.rules, view.path)
    if winners is not None:
        return view.draw(rng.choice(winners or view.strokes))
    strokes = best_in_sight(view)
    rng.shuffle(strokes)
    return view.draw(_search(view, strokes, budget))


def _search(view: LineView, strokes: list[Stroke], budget: Budget) -> Stroke:
    """A stroke that wins, or else one that is not known to lose, or else the slowest to refute.

    The strokes take turns, so that a short proof is not kept waiting by a long one.
    """
    solver = Solver(view.rules.size)
    while len(strokes) > 1 and solver.steps + _SLICE <= MAX_STEPS and not budget.has_run_out():
        stroke = strokes.pop(0)
        match solver.mover_wins(view.path.after(stroke), steps=_SLICE):
            case False:
                return stroke
            case None:
                strokes.append(stroke)
    return strokes[0]
