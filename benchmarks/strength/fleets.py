"""The opponents' ways to place a fleet."""

from collections.abc import Callable
from random import Random

from fleetfire.games.board import Mask
from fleetfire.games.naval.fleet import Fleet
from fleetfire.games.naval.placement import IsLate, never_late, random_fleet
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.naval.shapes import placements
from fleetfire.strategies.levels import Placement
from fleetfire.strategies.naval.hiding import hidden_fleet


def _only(is_liked: Callable[[Mask, Mask], bool]) -> Placement:
    """`is_liked` gets a ship's cells, and those of them that are on the rim."""

    def place(rules: NavalRules, rng: Random, is_late: IsLate = never_late) -> Fleet:
        rim = rules.board.rim
        options = (placements(ship.shape, rules.board) for ship in rules.fleet)
        liked = [[m for m in masks if is_liked(m, m & rim)] for masks in options]
        return random_fleet(rules, rng, is_late, weighted=liked)

    return place


def _apart(rules: NavalRules, rng: Random, is_late: IsLate = never_late) -> Fleet:
    return random_fleet(rules.model_copy(update={"touching": False}), rng, is_late)


PLACEMENTS: dict[str, Placement] = {
    "uniform": random_fleet,
    "hidden": hidden_fleet,
    "rim": _only(lambda cells, on_rim: cells == on_rim),
    "coast": _only(lambda cells, on_rim: bool(on_rim)),
    "inland": _only(lambda cells, on_rim: not on_rim),
    "apart": _apart,
}

# Uniform in the first round, and then the same fleet again in every rematch.
UNCHANGED = "unchanged"
