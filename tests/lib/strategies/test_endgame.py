from collections import defaultdict
from itertools import count
from random import Random

import numpy as np
import pytest

from benchmarks.strength.attack import attack
from fleetfire.games.board import indexes
from fleetfire.games.catalog import resolve_rules
from fleetfire.games.facts import Gust, Reported, Result
from fleetfire.games.naval.placement import random_fleet
from fleetfire.games.naval.shapes import placements
from fleetfire.strategies.budget import UNLIMITED, TimeBudget
from fleetfire.strategies.levels import opening_view, strategy_for
from fleetfire.strategies.naval.endgame import best_ending
from tests.lib.games.examples import rules_with, ships
from tests.lib.strategies.views import odds_in, view_after


def misses_by_shot(berths, unused, known):
    """The plainest search for one ship: every shot, and the misses that follow, summed over its berths."""
    if (berths, unused) not in known:
        misses = known[berths, unused] = {}
        for cell in {cell for berth in berths for cell in indexes(berth & unused)}:
            alike = defaultdict(list)
            for berth in berths:
                alike[
                    "MISS" if not berth >> cell & 1 else "SUNK" if berth & unused == 1 << cell else "HIT"
                ] += [berth]
            misses[cell] = len(alike["MISS"])
            for rest in (alike["MISS"], alike["HIT"]):
                if len(rest) > 1:
                    live = sum({1 << at for berth in rest for at in indexes(berth & unused)} - {1 << cell})
                    misses[cell] += min(misses_by_shot(tuple(rest), live, known).values())
    return known[berths, unused]


def ending(length, misses):
    rules = rules_with(size=5, fleet=ships(length))
    return view_after(rules, ", ".join(f"{cell} MISS" for cell in misses.split()))


@pytest.mark.usefixtures("no_habits")
@pytest.mark.parametrize(
    ("length", "missed", "beats_likeliest"),
    [
        (2, "A1 B2 B4 B5 C1 C2 C3 C4 C5 D1 D4 E2 E3 E5", False),
        (2, "A1 A3 A4 B1 B3 B4 C1 C2 D1 D3 D4 E1 E3 E4", True),
        (3, "A2 A5 B3 B4 B5 D2 E2 E3 E4 E5", False),
        (3, "A1 A3 B2 B3 D1 D3 D5 E1 E4", False),
    ],
)
def test_search_finds_the_best_shot_as_the_plainest_search_does(length, missed, beats_likeliest):
    view = ending(length, missed)
    berths = tuple(
        mask for mask in placements(view.rules.fleet[0].shape, view.rules.board) if not mask & view.miss_mask
    )
    misses = misses_by_shot(berths, view.unused_mask, {})
    likeliest = max(misses, key=lambda cell: sum(berth >> cell & 1 for berth in berths))
    assert misses[best_ending(view, odds_in(view), UNLIMITED)] == min(misses.values())
    assert (min(misses.values()) < misses[likeliest]) == beats_likeliest


def test_search_gives_up_when_its_time_is_up():
    view = ending(3, "A2 A5 B3 B4 B5 D2 E2 E3 E4 E5")
    assert best_ending(view, odds_in(view), TimeBudget(0, count().__next__)) is None


def test_search_leaves_out_the_berths_that_the_wind_has_emptied():
    rules = resolve_rules("storm", {"size": 5, "fleet": ships(2), "wind": {"every": 1, "gusts": 1}})
    spared = {"A1", "A2", "A3"}
    before = ", ".join(f"{cell} MISS" for cell in rules.board.names if cell not in spared)
    view = view_after(rules, before).after(Gust(toward="south"), None)
    # The ship lies in row B. The answers since the gust alone would leave it room in row E too.
    spared = {"B1", "B2", "B3", "E1", "E2", "E3", "E4"}
    since = [Result(cell=cell, outcome="MISS") for cell in rules.board.names if cell not in spared]
    view = view.after(Reported(seat="guest", results=since), None)
    assert rules.board.names[best_ending(view, odds_in(view), UNLIMITED)] == "B2"


@pytest.mark.parametrize("level", ["hard", "expert"])
@pytest.mark.parametrize("ammo", [None, 200])
def test_no_weight_of_zero_is_divided_by_after_the_last_gust(level, ammo):
    changes = {"size": 5, "fleet": ships(2, 3), "ammo": ammo, "wind": {"every": 2, "gusts": 2}}
    rules = resolve_rules("storm", changes)
    for seed in range(60):
        rng, view = Random(seed), opening_view(rules, "host", forecast="east")
        with np.errstate(divide="raise", invalid="raise"):
            view = attack(strategy_for(level, rules), view, random_fleet(rules, rng), rng).view
        assert len(view.hits) == rules.fleet_cells
