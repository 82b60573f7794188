from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fleetfire.strategies.budget import UNLIMITED, TimeBudget
from fleetfire.strategies.naval import hard as hard_module
from fleetfire.strategies.naval.density import density, flags_of
from fleetfire.strategies.naval.hard import hard
from tests.lib.games.examples import ANGLE, SHAPES, rngs, rules_with, seeded, ships
from tests.lib.games.plain_model import BLOCK, around, berths, name, point
from tests.lib.strategies.views import targets, view_after


@seeded(60)
@given(st.sampled_from([*SHAPES, ANGLE]), st.integers(5, 9), st.booleans(), rngs)
def test_density_equals_a_plain_count_of_placements(shape, size, touching, rng):
    rules = rules_with(size=size, fleet=ships(shape), touching=touching)
    board = rules.board
    struck = rng.sample(board.names, rng.randrange(12))
    hit_cells = struck[::2]
    hits, misses = set(map(point, hit_cells)), set(map(point, struck[1::2]))
    expected = Counter()
    for berth in berths(shape, size):
        if not berth & misses and (touching or around(berth, BLOCK) & hits <= berth):
            expected.update({name(*at): 5 ** len(berth & hits) for at in berth})
    unused, open_hits = ~flags_of(board.mask(struck), board.area), flags_of(board.mask(hit_cells), board.area)
    scores = density(rules, tuple(shape), unused=unused, open_hits=open_hits)
    assert scores.tolist() == [expected[cell] for cell in board.names]


@pytest.mark.parametrize(
    ("overrides", "shots", "expected"),
    [
        ({}, "", "E5 E6 F5 F6"),
        ({}, "A1 HIT", "A2 B1"),
        ({}, "A1 HIT, A2 HIT", "A3"),
        ({"fleet": ships(3)}, "A1 HIT, A3 MISS", "B1"),
        ({"fleet": ships(2, 4)}, "E5 HIT, E6 SUNK SHIP_1, A1 HIT, A4 MISS", "B1"),
        ({"fleet": ships(1, 5), "size": 5, "touching": False}, "B2 SUNK SHIP_1", "D4 D5 E4 E5"),
    ],
    ids=["opening", "one hit", "a line", "no room", "room for a sunk ship only", "clear of a wreck"],
)
def test_hard_fires_at_the_likeliest_cells(overrides, shots, expected):
    assert targets(hard, view_after(rules_with(**overrides), shots)) == set(expected.split())


def test_hard_spreads_a_salvo_over_placements_that_its_other_shots_do_not_cover():
    cells = hard(view_after(rules_with(), "", salvo=2), Random(1), UNLIMITED).cells
    (row, column), (other_row, other_column) = map(point, cells)
    assert row != other_row
    assert column != other_column


def test_hard_spends_a_whole_salvo_on_a_ship_that_it_has_found():
    view = view_after(rules_with(fleet=ships(5)), "A1 HIT, A2 HIT, B1 MISS, B2 MISS", salvo=3)
    assert targets(hard, view) == {"A3", "A4", "A5"}


@pytest.mark.parametrize("seconds", [0, 1, 7, 30])
def test_hard_starts_no_count_after_its_time_is_up(seconds, monkeypatch):
    now = 0

    def taking_a_second(*arguments, **flags):
        nonlocal now
        now += 1
        return density(*arguments, **flags)

    monkeypatch.setattr(hard_module, "density", taking_a_second)
    view = view_after(rules_with(size=26, fleet=ships(*range(1, 21))), "", salvo=20)
    assert len(set(hard(view, Random(1), TimeBudget(seconds, lambda: now)).cells)) == 20
    assert now == seconds
