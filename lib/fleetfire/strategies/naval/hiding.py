"""Placing a fleet to be hard to find."""

from random import Random

from fleetfire.games.naval.fleet import Fleet
from fleetfire.games.naval.placement import random_fleet
from fleetfire.games.naval.rules import NavalRules


def hidden_fleet(rules: NavalRules, rng: Random) -> Fleet:
    return random_fleet(rules, rng)
