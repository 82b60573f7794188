"""The `hard` level: perfect up to 4x4, and on larger boards once the end is within reach."""

from random import Random

from fleetfire.games.moves import Draw
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.line.medium import best_in_sight
from fleetfire.strategies.line.opening_book import winning_strokes
from fleetfire.strategies.line.search import Search
from fleetfire.strategies.line.view import LineView

# Positions for one decision, which bounds its time and its memory. On 4x4, a win takes some 30,000 at most.
MAX_STEPS = 50_000


def hard(view: LineView, rng: Random, budget: TimeBudget) -> Draw:
    winners = winning_strokes(view.rules, view.path)
    if winners is not None:
        return view.draw(rng.choice(winners or view.strokes))
    strokes = best_in_sight(view.rules.board, view.path)
    rng.shuffle(strokes)
    return view.draw(Search(view.rules.board, MAX_STEPS, budget).best(view.path, strokes))
