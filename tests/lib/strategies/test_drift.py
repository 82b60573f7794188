from random import Random

import pytest

from benchmarks.strength.trial import Trial, play
from fleetfire.games.catalog import PRESETS, resolve_rules
from fleetfire.games.facts import Gust, Next, Reported, Result
from fleetfire.protocol.http import LEVELS
from fleetfire.strategies.budget import UNLIMITED
from fleetfire.strategies.levels import opening_view, strategy_for
from fleetfire.strategies.naval.drift import drifted_misses
from tests.lib.games.table import Table

TURN = Next(action="FIRE", seats=["host"], shots=1)


@pytest.mark.parametrize("level", ["hard", "expert"])
def test_cleared_water_drifts_with_the_wind(level):
    rules = resolve_rules("storm", {"size": 5, "fleet": [{"ship": "RAFT", "shape": ["*"]}]})
    misses = [Result(cell=cell, outcome="MISS") for cell in rules.board.names if cell != "C2"]
    view = opening_view(rules, "host", forecast="east").after(Reported(seat="guest", results=misses), None)
    view = view.after(Gust(toward="east", forecast="south"), None).after(Gust(toward="south"), TURN)
    assert len(view.unused) == 25
    assert strategy_for(level, rules)(view, Random(1), UNLIMITED).cells == ["D3"]


def test_old_misses_drift_until_they_reach_the_shore_or_an_island():
    rules = resolve_rules("storm", {"islands": ["B3"]})
    misses = [Result(cell=cell, outcome="MISS") for cell in ("A1", "B2", "C10")]
    view = opening_view(rules, "host", forecast="east").after(Reported(seat="guest", results=misses), None)
    view = view.after(Gust(toward="east", forecast="south"), None).after(Gust(toward="south"), None)
    assert rules.board.cells(drifted_misses(view)) == ["B2"]


def test_levels_that_follow_the_drift_need_far_fewer_shots():
    shots = {level: play(Trial(level, 30, "storm"), 1, range(30)).shots.mean() for level in LEVELS}
    assert max(shots["hard"], shots["expert"]) < 0.7 * shots["medium"] < 0.7 * shots["easy"]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seed", range(8))
def test_level_finishes_a_game_under_any_mix_of_rules(level, seed):
    rng = Random(seed)
    changes = {
        "size": 7,
        "columns": 9,
        "fleet": [ship.model_dump() for ship in PRESETS["classic"].fleet[2:]],
        "islands": ["C3", "E7"],
        "wrap": seed % 2 == 0,
        "touching": seed % 4 < 2,
        "salvo": rng.choice([1, 2]),
        "announce": rng.choice(["ship", "sunk", "hit"]),
        "ammo": rng.choice([None, 150]),
        "wind": {"every": 2, "gusts": 6},
    }
    rules = resolve_rules("classic", changes)
    table = Table(rules, seed=seed)
    views = {seat: opening_view(rules, seat, forecast=table.position.forecast) for seat in ("host", "guest")}
    table.place_at_random(rng)
    told = 0
    while not table.verdict:
        for fact, awaited in table.history[told:]:
            views = {seat: view.after(fact, awaited) for seat, view in views.items()}
        told, [seat] = len(table.history), table.awaited.seats
        table.play(seat, strategy_for(level, rules)(views[seat], rng, UNLIMITED))
        table.report()
    assert table.verdict.reason == "sunk"
