"""Decisions, made off the event loop so that one game's thinking does not hold up the others."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

from fleetfire.client.secret import unpredictable_fleet
from fleetfire.games.moves import Move
from fleetfire.games.naval.fleet import Fleet
from fleetfire.games.naval.rules import NavalRules
from fleetfire.settings import Settings
from fleetfire.strategies.budget import Budget
from fleetfire.strategies.levels import View, placement_for, strategy_for
from fleetfire_ai.metrics import THINKING_SECONDS

# Enough that quick decisions pass a few slow ones. Each more would take turns away from the event loop.
_THREADS = 4


class Thinking:
    def __init__(self, settings: Settings) -> None:
        self._budget_seconds = settings.ai_decision_budget_ms / 1000
        self._seed = settings.ai_seed
        self._rng = Random()
        self._movers = ThreadPoolExecutor(_THREADS, "fleetfire-ai-move")
        # Placing has no budget, and tight rules make it slow. On a thread of its own it delays no move.
        self._placer = ThreadPoolExecutor(1, "fleetfire-ai-place")

    async def place(self, level: str, rules: NavalRules) -> Fleet:
        loop, placement = asyncio.get_running_loop(), placement_for(level, rules)
        return await loop.run_in_executor(self._placer, unpredictable_fleet, rules, placement)

    async def move(self, level: str, view: View) -> Move:
        strategy = strategy_for(level, view.rules)
        # Seeded anew for each move, so that a replica which inherits the seat makes the same moves.
        rng = self._rng if self._seed is None else Random(f"{self._seed}:{view.progress}")

        def decide() -> Move:
            return strategy(view, rng, Budget(self._budget_seconds, time.monotonic))

        with THINKING_SECONDS[level].time():
            return await asyncio.get_running_loop().run_in_executor(self._movers, decide)

    def close(self) -> None:
        for pool in (self._movers, self._placer):
            pool.shutdown(wait=False, cancel_futures=True)
