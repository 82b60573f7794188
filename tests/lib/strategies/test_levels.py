"""What every level promises, under any rules."""

from itertools import count
from random import Random
from statistics import fmean

import pytest
from hypothesis import given

from fleetfire.games.errors import Malformed
from fleetfire.games.facts import Result
from fleetfire.games.moves import Answer, Report
from fleetfire.games.naval.fleet import Defence
from fleetfire.games.naval.placement import random_fleet
from fleetfire.games.seats import SEATS, other
from fleetfire.protocol.http import LEVELS
from fleetfire.strategies.budget import UNLIMITED, TimeBudget
from fleetfire.strategies.levels import opening_view, strategy_for
from fleetfire.strategies.naval.view import NavalView
from tests.lib.games.examples import ANGLE, playable_rules, rngs, rules_with, seeded, ships
from tests.lib.games.table import Table, possible_answers


def play_out(table, level, rng, answer, new_budget=lambda: UNLIMITED):
    """Both seats play the level. The referee raises on any move that is not legal."""
    strategy = strategy_for(level, table.rules)
    views = {seat: opening_view(table.rules, seat) for seat in SEATS}
    while not table.verdict:
        for fact, awaited in table.history[-2:]:
            views = {seat: view.after(fact, awaited) for seat, view in views.items()}
        (seat,) = table.awaited.seats
        allowed = table.awaited.shots
        move = strategy(views[seat], rng, new_budget())
        assert len(move.cells) == (1 if move.weapon else allowed)
        fired = table.play(seat, move)
        table.play(other(seat), Report(results=answer(other(seat), fired.cells)))


def mean_shots(level, rules, fleets):
    strategy, rng, totals = strategy_for(level, rules), Random(1), []
    for _ in range(fleets):
        defence = Defence(rules, random_fleet(rules, rng))
        shots, cells_left = (), rules.fleet_cells
        while cells_left:
            (cell,) = strategy(NavalView(rules, "host", shots, salvo=1), rng, UNLIMITED).cells
            (answer,) = defence.answer([cell])
            shots += (Result(cell=cell, outcome=answer.outcome, ship=answer.ship),)
            cells_left -= answer.outcome != "MISS"
        totals.append(len(shots))
    return fmean(totals)


@pytest.mark.parametrize("level", LEVELS)
@seeded(40)
@given(rules=playable_rules(), rng=rngs)
def test_level_plays_any_rules_to_the_end(level, rules, rng):
    table = Table(rules).place_at_random(rng)
    play_out(table, level, rng, lambda seat, cells: table.defences[seat].answer(cells))


@pytest.mark.parametrize("level", LEVELS)
@seeded(40)
@given(rules=playable_rules(), rng=rngs)
def test_level_plays_legally_against_invented_answers(level, rules, rng):
    choices = possible_answers(rules) + [Answer(outcome="MISS")] * rng.randrange(30)
    table = Table(rules).place_at_random(rng)
    play_out(table, level, rng, lambda seat, cells: rng.choices(choices, k=len(cells)))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("ticks", [0, 3, 10])
def test_level_plays_legally_whenever_its_time_runs_out(level, ticks):
    rng = Random(1)
    table = Table(rules_with(salvo=5, announce="sunk")).place_at_random(rng)
    play_out(
        table,
        level,
        rng,
        lambda seat, cells: table.defences[seat].answer(cells),
        # This clock ticks each time that it is read.
        lambda: TimeBudget(ticks, count().__next__),
    )


def test_unknown_level_is_refused_with_the_choices():
    with pytest.raises(Malformed, match=r"no level 'admiral'\. Choose from easy, medium, hard"):
        strategy_for("admiral", rules_with())


@pytest.mark.parametrize("level", LEVELS)
def test_seed_decides_the_shots(level):
    strategy, view = strategy_for(level, rules_with()), NavalView(rules_with(), "host", salvo=3)
    first, again = ([strategy(view, Random(seed), UNLIMITED).cells for seed in range(9)] for _ in range(2))
    assert first == again
    assert len({tuple(cells) for cells in first}) > 1


# `spread` is one game's standard deviation. The bound is four standard errors: any seed all but surely
# passes, and a level that is off by twice the bound all but surely fails.
@pytest.mark.parametrize(
    ("level", "mean", "spread", "fleets"),
    [("easy", 95.4, 4.8, 100), ("medium", 59.8, 15, 250), ("hard", 44.6, 9, 300)],
)
def test_level_sinks_a_classic_fleet_in_its_known_number_of_shots(level, mean, spread, fleets):
    assert mean_shots(level, rules_with(), fleets) == pytest.approx(mean, abs=4 * spread / fleets**0.5)


@pytest.mark.parametrize(
    "overrides",
    [
        {"touching": False, "announce": "sunk"},
        {"fleet": ships(ANGLE, [".**", "**."], 3)},
        {"announce": "hit"},
    ],
    ids=["unnamed and apart", "shaped", "no sinkings"],
)
def test_each_level_is_stronger_than_the_last_on_other_rules(overrides):
    easy, medium, hard = (mean_shots(level, rules_with(**overrides), 30) for level in LEVELS[:3])
    assert easy > medium > hard
