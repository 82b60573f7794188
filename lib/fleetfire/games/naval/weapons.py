"""Which cells a shot strikes, weapons and spreading fire included."""

from itertools import islice
from typing import NamedTuple

from fleetfire.games.board import Board, Mask, indexes
from fleetfire.games.moves import Weapon
from fleetfire.games.naval.position import Sea

WEAPONS: tuple[Weapon, ...] = ("gun", "bomb", "incendiary")

# Keeps the defender's REPORT within one frame. Fire that is held back spreads with the next shot.
MAX_SPREAD = 100


class Strike(NamedTuple):
    cells: list[int]
    aflame: Mask
    still_burning: Mask


def strike(board: Board, sea: Sea, aimed: list[int], weapon: Weapon) -> Strike:
    if weapon == "gun" and not sea.burning:
        return Strike(aimed, 0, 0)
    unused = board.water & ~sea.struck
    cells = list(indexes(board.with_corners(1 << aimed[0]) & unused)) if weapon == "bomb" else aimed
    within_reach = board.with_sides(sea.burning) & unused
    spread = list(islice(indexes(within_reach), MAX_SPREAD))
    aflame = sum(1 << index for index in spread)
    still_burning = sea.burning if aflame != within_reach else 0
    if weapon == "incendiary":
        aflame |= 1 << aimed[0]
    return Strike(list(dict.fromkeys(cells + spread)), aflame, still_burning)
