"""Whole classic games, drawn beforehand so that the peers' players have nothing to think about."""

from dataclasses import dataclass
from itertools import cycle
from random import Random
from typing import Any

from fleetfire.games.naval.fleet import Defence
from fleetfire.games.naval.placement import random_fleet
from fleetfire.games.naval.presets import CLASSIC

# Enough that rooms do not all finish together.
GAMES = 50
CELLS = list(CLASSIC.board.names)


@dataclass(frozen=True)
class Game:
    """Plain JSON, since Node reads it too. Seat 0 fires first, and the last shot wins."""

    fleets: list[list[dict[str, Any]]]
    shots: list[str]
    # What each seat says to a shot at each cell.
    answers: list[dict[str, dict[str, str]]]


def draw_games() -> list[Game]:
    return [_draw_game(Random(seed)) for seed in range(GAMES)]


def _draw_game(rng: Random) -> Game:
    fleets = [random_fleet(CLASSIC, rng) for _ in range(2)]
    defences = [Defence(CLASSIC, fleet) for fleet in fleets]
    untried = [rng.sample(CELLS, len(CELLS)) for _ in fleets]
    afloat = [{cell for ship in fleet for cell in ship.cells} for fleet in fleets]
    game = Game([[ship.model_dump(mode="json") for ship in fleet] for fleet in fleets], [], [{}, {}])
    defenders = cycle([1, 0])
    while all(afloat):
        defender = next(defenders)
        cell = untried[defender].pop()
        (answer,) = defences[defender].answer([cell])
        game.shots.append(cell)
        game.answers[defender][cell] = answer.model_dump(mode="json", exclude_none=True)
        afloat[defender].discard(cell)
    return game
