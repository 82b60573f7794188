"""One level against many fleets."""

import math
import sys
from concurrent.futures import Executor
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.strength.attack import attack
from benchmarks.strength.fleets import PLACEMENTS, UNCHANGED
from fleetfire.games.catalog import PRESETS
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.naval.wind import first_forecast
from fleetfire.strategies.levels import Strategy, opening_view, strategy_for
from fleetfire.strategies.naval.hard import hard
from fleetfire.strategies.naval.hiding import hidden_fleet, hiding_weights
from fleetfire.strategies.naval.view import NavalView

# `hard`, told how `expert` places its fleet.
INFORMED = "informed"
_FLEETS_IN_A_BATCH = 250
_BATCHES_IN_A_REPORT = 20

Numbers = NDArray[np.float64]


class Trial(NamedTuple):
    level: str
    fleets: int
    game: str = "classic"
    placement: str = "uniform"
    round: int = 1
    """The one that is measured. Those before it are played against the same habit."""
    shots: tuple[float, float] = (0, math.inf)
    """The range that the mean must be in."""
    p99_ms: float = math.inf


class TrialResult(NamedTuple):
    """`seconds` has an entry for each decision, and the rest one for each fleet."""

    shots: Numbers
    turns: Numbers
    afloat: Numbers
    """The fleet's cells that were unhit when the ammunition ran out."""
    seconds: Numbers


def run(trial: Trial, seed: int, pool: Executor) -> TrialResult:
    numbers = range(trial.fleets)
    batches = [numbers[at : at + _FLEETS_IN_A_BATCH] for at in numbers[::_FLEETS_IN_A_BATCH]]
    done = []
    for result in pool.map(partial(play, trial, seed), batches):
        done.append(result)
        if len(done) % _BATCHES_IN_A_REPORT == 0 and len(done) < len(batches):
            shots = np.concatenate([batch.shots for batch in done])
            print(f"{trial.level} so far: {len(shots):,} fleets, {shots.mean():.2f} shots", file=sys.stderr)
    return TrialResult(*map(np.concatenate, zip(*done, strict=True)))


def play(trial: Trial, seed: int, numbers: range) -> TrialResult:
    """Each fleet has seeds of its own, so every level meets the same ones, on any number of cores."""
    rules = PRESETS[trial.game]
    assert isinstance(rules, NavalRules)
    strategy = _strategy(trial.level, rules)
    is_unchanged = trial.placement == UNCHANGED
    place = PLACEMENTS["uniform" if is_unchanged else trial.placement]
    rows, seconds = [], []
    for number in numbers:
        view = None
        for played in range(trial.round):
            forecast = first_forecast(Random(f"wind {seed} {number} {played}")) if rules.wind else None
            chance = Random(f"fleet {seed} {number} {0 if is_unchanged else played}")
            fleet = (
                hidden_fleet(rules, chance, forecast=forecast)
                if trial.placement == "hidden"
                else place(rules, chance)
            )
            opening = opening_view(rules, "host", view, forecast)
            assert isinstance(opening, NavalView)
            view, turns, times = attack(strategy, opening, fleet, Random(f"shots {seed} {number} {played}"))
        assert view is not None
        rows.append((len(view.shots), turns, rules.fleet_cells - view.hit_mask.bit_count()))
        seconds += times
    shots, turns_taken, afloat = np.array(rows, np.float64).T
    return TrialResult(shots, turns_taken, afloat, np.array(seconds))


def _strategy(level: str, rules: NavalRules) -> Strategy:
    return partial(hard, liking=hiding_weights) if level == INFORMED else strategy_for(level, rules)
