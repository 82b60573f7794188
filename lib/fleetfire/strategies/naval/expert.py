"""The `expert` level."""

from random import Random

from fleetfire.games.moves import Fire
from fleetfire.strategies.budget import Budget
from fleetfire.strategies.naval.hard import hard
from fleetfire.strategies.naval.view import NavalView


def expert(view: NavalView, rng: Random, budget: Budget) -> Fire:
    return hard(view, rng, budget)
