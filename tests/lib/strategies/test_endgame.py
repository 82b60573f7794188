from collections import defaultdict
from itertools import count

import pytest

from fleetfire.games.board import indexes
from fleetfire.games.naval.shapes import placements
from fleetfire.strategies.budget import UNLIMITED, Budget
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
    assert best_ending(view, odds_in(view), Budget(0, count().__next__)) is None
