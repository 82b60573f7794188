from collections import Counter
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fleetfire.games.board import board_of
from fleetfire.games.errors import Illegal, Malformed, RuleError
from fleetfire.games.moves import PlacedShip
from fleetfire.games.naval import placement
from fleetfire.games.naval.fleet import check_fleet
from fleetfire.games.naval.placement import random_fleet
from fleetfire.games.naval.shapes import is_straight, placements, placements_over, rotations
from tests.lib.games.examples import ANGLE, SHAPES, placed, playable_rules, rngs, rules_with, seeded, ships
from tests.lib.games.plain_model import berths, is_legal, keep_apart, name, point


@pytest.mark.parametrize(
    ("shape", "turns", "straight"),
    [
        (["*"], 1, True),
        (["...", "***"], 2, True),
        (["*", "*"], 2, True),
        (["*.*"], 2, False),
        (["**", "**"], 1, False),
        ([".**", "**."], 2, False),
        (ANGLE, 4, False),
    ],
)
def test_shape_knows_its_turns_and_whether_it_is_straight(shape, turns, straight):
    assert (len(rotations(tuple(shape))), is_straight(tuple(shape))) == (turns, straight)


@pytest.mark.parametrize("shape", [*SHAPES, ANGLE, ["..", ".*", "*"], ["*" * 7]], ids="/".join)
def test_placements_are_all_the_ways_to_lay_a_ship_once_each(shape):
    board, masks = board_of(6), placements(tuple(shape), board_of(6))
    assert Counter(frozenset(map(point, board.cells(mask))) for mask in masks) == Counter(berths(shape, 6))
    for index in range(board.area):
        assert sorted(placements_over(tuple(shape), board_of(6), index)) == sorted(
            m for m in masks if m >> index & 1
        )


@seeded(50)
@given(playable_rules(), rngs)
def test_random_fleet_is_legal(rules, rng):
    assert is_legal(rules, random_fleet(rules, rng))


@seeded(150)
@given(playable_rules(), rngs, st.booleans())
def test_check_accepts_exactly_the_legal_fleets(rules, rng, mirror):
    fleet = []
    for ship in rules.fleet:
        shape = [row[::-1] for row in ship.shape] if mirror else ship.shape
        berth = rng.choice(sorted(map(sorted, berths(shape, rules.size))))
        fleet.append(PlacedShip(ship=ship.ship, cells=[name(*at) for at in berth]))
    if is_legal(rules, fleet):
        check_fleet(rules, fleet)
    else:
        with pytest.raises(RuleError):
            check_fleet(rules, fleet)


@pytest.mark.parametrize(
    ("fleet", "error", "reason"),
    [
        (placed("A1 A2 A3"), Malformed, "must be SHIP_1, SHIP_2, in that order"),
        (placed("A1 A2 A3", "C1 C2")[::-1], Malformed, "in that order"),
        (placed("A1 A2 A4", "C1 C2"), Malformed, "SHIP_1 does not have its shape"),
        (placed("A4 A5 B1", "D1 D2"), Malformed, "SHIP_1 does not have its shape"),
        (placed("A1 A2 A3", "C1 C1"), Malformed, "SHIP_2 does not have its shape"),
        (placed("A1 A2 A3", "C1 C2 C2"), Malformed, "SHIP_2 does not have its shape"),
        (placed("A4 A5 A6", "C1 C2"), Malformed, "A6 is off the board"),
        (placed("A1 A2 A3", "B4 B5"), Illegal, "SHIP_2 touches another ship"),
    ],
)
def test_bad_fleet_is_refused_with_the_reason(fleet, error, reason):
    with pytest.raises(error, match=reason):
        check_fleet(rules_with(size=5, fleet=ships(3, 2), touching=False), fleet)


def test_every_legal_fleet_is_as_likely_as_another():
    rules = rules_with(size=5, fleet=ships(4, 4), touching=False)
    legal = [pair for pair in product(berths(["****"], 5), repeat=2) if keep_apart(pair, touching=False)]
    rng, expected = Random(1), 100
    drawn = Counter(
        tuple(frozenset(map(point, ship.cells)) for ship in random_fleet(rules, rng))
        for _ in range(expected * len(legal))
    )
    assert set(drawn) == set(legal)
    chi_squared = sum((count - expected) ** 2 / expected for count in drawn.values())
    freedom = len(legal) - 1
    # Four standard deviations. Redrawing only the ship that clashes lands far beyond them.
    assert chi_squared < freedom + 4 * (2 * freedom) ** 0.5


@pytest.mark.parametrize(
    "overrides",
    [
        {"size": 5, "fleet": ships(5, 5, 5, 5, 5)},
        {"size": 5, "fleet": ships(*[1] * 9), "touching": False},
        {"size": 6, "fleet": ships(*[2] * 18)},
        {"size": 7, "touching": False},
        {"size": 7, "fleet": ships(4, 3, 3, 2, 2, 2, 1, 1, 1, 1), "touching": False},
    ],
)
def test_search_places_a_fleet_that_is_too_tight_to_draw(overrides, monkeypatch):
    monkeypatch.setattr(placement, "MAX_DRAWS", 10)
    rules = rules_with(**overrides)
    assert is_legal(rules, random_fleet(rules, Random(1)))
