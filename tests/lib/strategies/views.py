from random import Random

from fleetfire.games.facts import Result
from fleetfire.strategies.budget import UNLIMITED
from fleetfire.strategies.naval.view import NavalView


def view_after(rules, shots, salvo=1):
    """`shots` reads "A1 MISS, B1 HIT, B2 SUNK PATROL_BOAT"."""
    results = tuple(
        Result(**dict(zip(("cell", "outcome", "ship"), shot.split(), strict=False)))
        for shot in shots.split(",")
        if shot
    )
    return NavalView(rules, "host", results, salvo=salvo)


def targets(strategy, view):
    """Every cell that the strategy chooses under some seed."""
    return {cell for seed in range(80) for cell in strategy(view, Random(seed), UNLIMITED).cells}
