"""The `easy` level: any legal line is as likely as another."""

from random import Random

from fleetfire.games.moves import Draw
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.line.view import LineView


def easy(view: LineView, rng: Random, budget: TimeBudget) -> Draw:
    return view.draw(rng.choice(view.strokes))
