"""How the wind turns, and where it takes a fleet."""

from collections.abc import Sequence
from random import Random

from fleetfire.games.board import DIRECTIONS, Direction, Mask
from fleetfire.games.naval.rules import NavalRules


def first_forecast(rng: Random) -> Direction:
    return rng.choice(DIRECTIONS)


def forecast_after(gust: Direction, rng: Random) -> Direction:
    """The same half of the time, and otherwise a quarter turn to either side."""
    return DIRECTIONS[(DIRECTIONS.index(gust) + rng.choice((-1, 0, 0, 1))) % len(DIRECTIONS)]


def drifted(rules: NavalRules, ships: Sequence[Mask], hits: Mask, toward: Direction) -> list[Mask]:
    """Each ship after a gust. One that was hit lies at anchor, and one that stays may hold up another."""
    board = rules.board
    moving = {ship: board.shifted(ship, toward) for ship in ships}
    blocked = board.islands
    while stuck := [
        ship
        for ship, to in moving.items()
        if ship & hits or to & blocked or to.bit_count() < ship.bit_count()
    ]:
        for ship in stuck:
            del moving[ship]
            blocked |= ship if rules.touching else board.with_corners(ship)
    return [moving.get(ship, ship) for ship in ships]
