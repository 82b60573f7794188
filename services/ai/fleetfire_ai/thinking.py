"""Decisions, made off the event loop so that one game's thinking does not hold up the others."""

import time
from collections.abc import Callable
from random import Random
from typing import TypeVar

from fleetfire.client.secret import unpredictable_fleet
from fleetfire.games.board import Direction
from fleetfire.games.catalog import PRESETS, Rules
from fleetfire.games.moves import Move
from fleetfire.games.naval.fleet import Fleet
from fleetfire.games.naval.rules import NavalRules
from fleetfire.server.lanes import Checkpoint, Lanes
from fleetfire.settings import Settings
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.levels import View, placement_for, strategy_for
from fleetfire_ai.metrics import THINKING_SECONDS

T = TypeVar("T")

# Enough to build the tables for ordinary new rules, which a room's first decision does.
_QUICK_SECONDS = 0.025
# Ten ships that may not touch need a tenth of this on a sea of 10.
_PLACING_SECONDS = 0.25
# A longer wait for the slow lane comes out of the decision's budget, so that its queue drains.
_PATIENCE_SECONDS = 0.4


class Thinking:
    def __init__(self, settings: Settings) -> None:
        self._budget_seconds = settings.ai_decision_budget_ms / 1000
        self._seed = settings.ai_seed
        self._rng = Random()
        self._lanes = Lanes("ai", quick_seconds=_QUICK_SECONDS)

    async def place(self, level: str, rules: NavalRules, forecast: Direction | None = None) -> Fleet:
        placement = placement_for(level, rules, forecast)

        def hide(budget: TimeBudget) -> Fleet:
            return unpredictable_fleet(rules, placement, budget.has_run_out)

        return await self._decide(hide, rules, _PLACING_SECONDS)

    async def move(self, level: str, view: View) -> Move:
        strategy = strategy_for(level, view.rules)

        def choose(budget: TimeBudget) -> Move:
            # Seeded anew for each move, so that a replica which inherits the seat makes the same moves.
            rng = self._rng if self._seed is None else Random(f"{self._seed}:{view.progress}")
            return strategy(view, rng, budget)

        with THINKING_SECONDS[level].time():
            return await self._decide(choose, view.rules, self._budget_seconds)

    def close(self) -> None:
        self._lanes.close()

    async def _decide(self, decision: Callable[[TimeBudget], T], rules: Rules, seconds: float) -> T:
        start_by = time.monotonic() + _PATIENCE_SECONDS

        def briefly(checkpoint: Checkpoint) -> T:
            def clock() -> float:
                checkpoint()
                return time.monotonic()

            return decision(TimeBudget(seconds, clock))

        def in_full() -> T:
            lateness = max(0, time.monotonic() - start_by)
            return decision(TimeBudget(seconds - lateness, time.monotonic))

        return await self._lanes.run(briefly, in_full, size=_size_of(rules))


def _size_of(rules: Rules) -> int:
    """Building the tables for new rules is one step, which grows with the sea and the fleet."""
    if rules in PRESETS.values():
        return 0
    return rules.board.area * (rules.fleet_cells if isinstance(rules, NavalRules) else rules.board.area * 4)
