"""The AI's salvo against a peer."""

import asyncio
import time
from dataclasses import replace
from random import Random

from fleetfire.games.moves import Move
from fleetfire.games.naval.presets import XL
from fleetfire.games.naval.rules import Ship
from fleetfire.games.naval.shapes import rotations
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.levels import View, strategy_for
from fleetfire.strategies.naval.view import NavalView

_MIRRORED = [
    Ship(ship=f"{ship.ship}_MIRRORED", shape=tuple(row[::-1] for row in ship.shape)) for ship in XL.fleet
]
# A peer that swaps the axes has mirrored ships, and does not say so. The AI looks for both kinds.
_EITHER_HAND = XL.fleet + tuple(
    twin
    for ship, twin in zip(XL.fleet, _MIRRORED, strict=True)
    if rotations(twin.shape)[0] not in rotations(ship.shape)
)


async def aim(view: View, level: str, budget_seconds: float) -> Move:
    """In a thread, so that other games go on meanwhile."""
    assert isinstance(view, NavalView)
    wary = replace(view, rules=view.rules.model_copy(update={"fleet": _EITHER_HAND}))
    strategy = strategy_for(level, wary.rules)
    return await asyncio.to_thread(
        lambda: strategy(wary, Random(), TimeBudget(budget_seconds, time.monotonic))
    )
