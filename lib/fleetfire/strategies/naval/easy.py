"""The `easy` level: any unused cell is as likely as another."""

from random import Random

from fleetfire.games.moves import Fire
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.naval.view import NavalView


def easy(view: NavalView, rng: Random, budget: TimeBudget) -> Fire:
    return Fire(cells=rng.sample(view.unused, view.salvo))
