from collections import Counter
from random import Random

import pytest
from hypothesis import given

from fleetfire.games.naval.fleet import check_fleet
from fleetfire.strategies.levels import placement_for
from tests.lib.games.examples import playable_rules, rngs, rules_with, seeded


@seeded(25)
@given(rules=playable_rules(), rng=rngs)
def test_expert_places_a_legal_fleet_under_any_rules(rules, rng):
    check_fleet(rules, placement_for("expert", rules)(rules, rng))


@pytest.mark.parametrize(("level", "least", "most"), [("hard", 2, 3.5), ("expert", 0.8, 1.3)])
def test_only_expert_is_as_likely_in_the_corners_as_in_the_middle(level, least, most):
    rules, rng = rules_with(), Random(1)
    place = placement_for(level, rules)
    held = Counter(cell for _ in range(600) for placed in place(rules, rng) for cell in placed.cells)
    middle, corners = (sum(map(held.get, cells.split())) for cells in ("E5 E6 F5 F6", "A1 A10 J1 J10"))
    assert least < middle / corners < most
