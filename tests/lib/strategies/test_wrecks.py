from collections import Counter

import pytest
from hypothesis import given

from fleetfire.games.facts import Result
from fleetfire.games.naval.fleet import Defence
from fleetfire.games.naval.placement import random_fleet
from fleetfire.strategies.budget import UNLIMITED, TimeBudget
from fleetfire.strategies.naval.view import NavalView
from fleetfire.strategies.naval.wrecks import MAX_STEPS, find_wrecks
from tests.lib.games.examples import playable_rules, rngs, rules_with, seeded, ships
from tests.lib.strategies.views import view_after

EITHER_SIDE = "A1 HIT, A3 HIT, A2 SUNK PATROL_BOAT"


@pytest.mark.parametrize(
    ("overrides", "shots", "sunk"),
    [
        ({}, "A1 HIT, A2 HIT, A3 HIT, A4 SUNK PATROL_BOAT", "A3 A4"),
        ({}, EITHER_SIDE, "A2"),
        ({}, f"{EITHER_SIDE}, B3 HIT, C3 SUNK CRUISER", "A1 A2 A3 B3 C3"),
        ({}, "A1 HIT, A2 SUNK PATROL_BOAT, A3 HIT", "A1 A2"),
        ({"announce": "sunk"}, "A1 HIT, A2 HIT, A3 SUNK", "A2 A3"),
        ({"announce": "sunk", "touching": False}, "A1 HIT, A2 HIT, A3 SUNK", "A1 A2 A3"),
        ({}, "A1 HIT, J10 SUNK CARRIER", "J10"),
    ],
    ids=["end to end", "in doubt", "settled later", "a later hit", "unnamed", "unnamed and apart", "a lie"],
)
def test_only_hits_that_must_be_sunk_are_cleared(overrides, shots, sunk):
    rules = rules_with(**overrides)
    assert rules.board.cells(find_wrecks(view_after(rules, shots), UNLIMITED).cells) == sunk.split()


def test_unnamed_sinking_is_recognised_by_its_length():
    view = view_after(rules_with(fleet=ships(3, 2, 2), announce="sunk"), "A1 HIT, A2 SUNK")
    assert find_wrecks(view, UNLIMITED).afloat == {("***",): 1, ("**",): 1}


@seeded(150)
@given(playable_rules(), rngs)
def test_no_ship_afloat_is_ever_taken_for_sunk(rules, rng):
    fleet = random_fleet(rules, rng)
    cells = rng.sample(rules.board.names, round(rules.board.area * rng.uniform(0.5, 1)))
    answers = Defence(rules, fleet).answer(cells)
    shots = tuple(Result(cell=cell, **dict(answer)) for cell, answer in zip(cells, answers, strict=True))
    wrecks = find_wrecks(NavalView(rules, "host", shots), UNLIMITED)
    afloat = [(s, p) for s, p in zip(rules.fleet, fleet, strict=True) if not set(p.cells) <= set(cells)]
    assert not wrecks.cells & rules.board.mask(cell for _, placed in afloat for cell in placed.cells)
    assert wrecks.afloat >= Counter(ship.shape for ship, _ in afloat)


def test_crowd_of_unnamed_sinkings_takes_bounded_work():
    rules = rules_with(size=26, fleet=ships(*range(1, 21)), announce="sunk")
    sinkings = [f"M{column}" for column in range(1, 20)]
    hits = [f"{row}{column}" for row in "GHIJKLNOPQRS" for column in range(1, 20)]
    shots = [f"{cell} HIT" for cell in hits] + [f"{cell} SUNK" for cell in sinkings]
    readings = 0

    def clock():
        nonlocal readings
        readings += 1
        assert readings < 2 * MAX_STEPS
        return 0

    wrecks = find_wrecks(view_after(rules, ",".join(shots)), TimeBudget(1, clock))
    assert set(rules.board.cells(wrecks.cells)) >= set(sinkings)
