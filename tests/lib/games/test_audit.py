from itertools import product

import pytest

from fleetfire.games.errors import Illegal
from fleetfire.games.moves import PlacedShip, Ready
from fleetfire.games.naval.fleet import commitment_of
from tests.lib.games.examples import SALT, placed, rules_with, ships
from tests.lib.games.table import Table

RULES = rules_with(size=5, fleet=ships(2, 2, 1), salvo=10)
FLEET = placed("A1 A2", "B1 B2", "E5")


@pytest.mark.parametrize("cruiser", [["A8", "A9", "A10"], ["A10", "A8", "A9"]])
def test_commitment_is_the_documented_one_in_any_order_of_cells(cruiser):
    fleet = [PlacedShip(ship="CRUISER", cells=cruiser), PlacedShip(ship="PATROL_BOAT", cells=["C1", "B1"])]
    assert commitment_of(SALT, fleet) == "9f6679a678f9e0f91ed1c65253f115ddc66e0d6c4ffd59ccd25a3107f770b620"


def test_of_all_ways_to_answer_a_salvo_only_the_truth_passes():
    passed = []
    for answers in product(["MISS", "HIT", "SUNK SHIP_1", "SUNK SHIP_2", "SUNK SHIP_3"], repeat=4):
        table = Table(RULES).place(FLEET, FLEET)
        table.fire("A2 B1 C1 A1")
        table.report(*answers)
        if table.audit("guest"):
            passed.append(answers)
    assert passed == [("HIT", "HIT", "MISS", "SUNK SHIP_1")]


def test_moving_an_unhit_ship_or_changing_the_salt_fails():
    table = Table(RULES).place(FLEET, FLEET).shoot("A1")
    assert table.audit("guest")
    assert not table.audit("guest", placed("A1 A2", "B1 B2", "E4"))
    assert not table.audit("guest", salt="f" * 32)


@pytest.mark.parametrize(
    "fleet",
    [
        placed("A1 A2", "A2 A3", "E5"),
        placed("A1 A2", "B1 B2", "Z26"),
        placed("A1 A2", "B1 B2", ""),
        FLEET[:2],
    ],
    ids=["overlapping", "off the board", "empty ship", "missing ship"],
)
def test_committing_to_an_illegal_fleet_fails(fleet):
    assert not Table(RULES).place(FLEET, fleet).audit("guest")


def test_seat_that_did_not_commit_is_held_to_its_answers_alone():
    table = Table(RULES)
    table.play("host", Ready(commitment="0" * 64))
    table.play("guest", Ready())
    table.fire("A1")
    table.report("HIT")
    assert table.referee.has_committed(table.position, "host")
    assert not table.referee.has_committed(table.position, "guest")
    assert table.audit("guest", FLEET)
    assert not table.audit("guest", placed("A2 A3", "B1 B2", "E5"))


def test_seat_that_placed_nothing_has_nothing_to_reveal():
    with pytest.raises(Illegal, match="placed no fleet"):
        Table(RULES).audit("host", FLEET)
