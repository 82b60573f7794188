"""Fleets for a bot to choose among."""

import random

from fleetfire.games.moves import PlacedShip
from fleetfire.games.naval import placement
from fleetfire.games.naval.rules import NavalRules


def random_fleet(rules: NavalRules) -> list[PlacedShip]:
    """Any legal fleet is as likely as another. It draws on `random`, so it follows `random.seed`."""
    return placement.random_fleet(rules, random.Random(random.getrandbits(256)))
