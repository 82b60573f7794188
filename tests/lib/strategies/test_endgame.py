from collections import defaultdict
from itertools import count
from random import Random

import pytest

from fleetfire.games.grid import indexes
from fleetfire.games.naval.placement import random_fleet
from fleetfire.games.naval.shapes import placements
from fleetfire.strategies.budget import UNLIMITED, Budget
from fleetfire.strategies.naval.endgame import MAX_FLEETS, best_ending
from tests.lib.games.examples import rules_with, ships
from tests.lib.strategies.views import odds_in, view_of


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


def endings(length, seeds):
    rules = rules_with(size=5, fleet=ships(length))
    for rng in map(Random, range(seeds)):
        (ship,) = fleet = random_fleet(rules, rng)
        water = [cell for cell in rules.grid.names if cell not in ship.cells]
        view = view_of(rules, fleet, rng.sample(water, 17 - 2 * length))
        berths = tuple(mask for mask in placements(rules.fleet[0].shape, 5) if not mask & view.miss_mask)
        if 1 < len(berths) <= MAX_FLEETS - 2:
            yield view, berths


@pytest.mark.usefixtures("no_habits")
@pytest.mark.parametrize("length", [2, 3])
def test_search_finds_the_best_shot_where_the_likeliest_may_not_be(length):
    likeliest_was_worse = 0
    for view, berths in endings(length, 40):
        misses = misses_by_shot(berths, view.unused_mask, {})
        assert misses[best_ending(view, odds_in(view), UNLIMITED)] == min(misses.values())
        likeliest = max(misses, key=lambda cell: (sum(berth >> cell & 1 for berth in berths), misses[cell]))
        likeliest_was_worse += misses[likeliest] > min(misses.values())
    assert likeliest_was_worse


def test_search_gives_up_when_its_time_is_up():
    view, _ = next(endings(2, 40))
    assert best_ending(view, odds_in(view), Budget(0, count().__next__)) is None
