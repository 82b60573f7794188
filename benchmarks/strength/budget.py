"""The longest decision of each level, under the heaviest rules that a room may have."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from random import Random
from typing import Any

from benchmarks.strength.attack import attack
from fleetfire.games.catalog import resolve_rules
from fleetfire.games.naval.placement import random_fleet
from fleetfire.games.naval.rules import NavalRules
from fleetfire.protocol.http import LEVELS
from fleetfire.settings import Settings
from fleetfire.strategies.levels import opening_view, strategy_for
from fleetfire.strategies.naval.view import NavalView

_BUDGET_MS = Settings.model_fields["ai_decision_budget_ms"].default


def fleet_of(shapes: list[list[str]]) -> list[dict[str, Any]]:
    return [{"ship": f"SHIP_{number}", "shape": shape} for number, shape in enumerate(shapes, start=1)]


def _scattered(seed: int) -> list[str]:
    """Fifteen cells of a block of 4x5. No two turns of such a ship are alike, which makes the most berths."""
    cells = Random(seed).sample("*" * 15 + "." * 5, 20)
    return ["".join(cells[at : at + 5]) for at in range(0, 20, 5)]


_LARGEST = {"size": 26, "fleet": fleet_of([_scattered(seed) for seed in range(20)]), "salvo": "own_ships"}
HEAVY: dict[str, dict[str, Any]] = {
    "20 shapes on 26x26, unnamed": {**_LARGEST, "announce": "sunk"},
    "20 shapes on 26x26, unannounced, with weapons": {
        **_LARGEST,
        "announce": "hit",
        "salvo": 10,
        "ammo": 10_000,
    },
    "20 ships on 80 cells of 100, unnamed": {"fleet": fleet_of([["****"]] * 20), "announce": "sunk"},
    "20 lengths on 26x26, apart": {
        **_LARGEST,
        "fleet": fleet_of([["*" * (1 + length // 2)] for length in range(20)]),
        "touching": False,
    },
}


def measure(seed: int) -> Iterator[str]:
    """Prints the figures, and yields the overruns."""
    for name, overrides in HEAVY.items():
        # A new process for each level, so that its first decision pays for every table.
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            longest = {level: pool.submit(_longest_ms, level, overrides, seed).result() for level in LEVELS}
        times = ", ".join(f"{level} {ms:.0f}" for level, ms in longest.items())
        print(f"{name}: the longest decision in ms, of {_BUDGET_MS} allowed: {times}", flush=True)
        yield from (f"{name}: {level} overran" for level, ms in longest.items() if ms > _BUDGET_MS)


def _longest_ms(level: str, overrides: dict[str, Any], seed: int) -> float:
    """Over a round and its rematch."""
    rules, rng = resolve_rules("classic", overrides), Random(seed)
    assert isinstance(rules, NavalRules)
    view, longest = None, 0.0
    for _ in range(2):
        opening = opening_view(rules, "host", view)
        assert isinstance(opening, NavalView)
        fleet = random_fleet(rules, rng)
        view, _, seconds = attack(strategy_for(level, rules), opening, fleet, rng, _BUDGET_MS / 1000)
        longest = max(longest, *seconds)
    return 1000 * longest
