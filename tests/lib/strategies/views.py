from random import Random

from fleetfire.games.facts import Result
from fleetfire.games.naval.fleet import Defence, fleet_from_masks
from fleetfire.strategies.budget import UNLIMITED
from fleetfire.strategies.naval.evidence import evidence_of
from fleetfire.strategies.naval.odds import odds_of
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


def view_of(rules, fleet, cells):
    """After honest answers to shots at these cells."""
    return NavalView(
        rules, "host", answers(rules, [rules.board.mask(ship.cells) for ship in fleet], cells), salvo=1
    )


def answers(rules, masks, cells):
    told = zip(cells, Defence(rules, fleet_from_masks(rules, masks)).answer(cells), strict=True)
    return tuple(Result(cell=cell, outcome=answer.outcome, ship=answer.ship) for cell, answer in told)


def odds_in(view):
    return odds_of(view, evidence_of(view.rules, view.standing), UNLIMITED)
