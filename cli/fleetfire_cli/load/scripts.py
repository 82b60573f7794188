"""Fleets and orders of fire for `classic`, drawn before the run so that a shot takes no thought."""

from dataclasses import dataclass
from random import Random

from fleetfire.games.naval.fleet import commitment_of
from fleetfire.games.naval.placement import random_fleet
from fleetfire.games.naval.presets import CLASSIC


@dataclass(frozen=True, slots=True)
class Script:
    commitment: str
    ship_at: dict[str, str]
    lengths: dict[str, int]
    # Every cell once. The last is one of this fleet's, so a script against itself plays the longest game.
    targets: list[str]


def draw_script(rng: Random) -> Script:
    fleet = random_fleet(CLASSIC, rng)
    targets = list(CLASSIC.board.names)
    rng.shuffle(targets)
    targets.sort(key=lambda cell: cell == fleet[0].cells[0])
    return Script(
        commitment=commitment_of(rng.randbytes(16).hex(), fleet),
        ship_at={cell: placed.ship for placed in fleet for cell in placed.cells},
        lengths={placed.ship: len(placed.cells) for placed in fleet},
        targets=targets,
    )
