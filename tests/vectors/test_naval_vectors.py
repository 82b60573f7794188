"""The Python half of naval.json. web/tests/vectors.test.ts holds the web app to the same answers."""

import json
from pathlib import Path

import pytest

from fleetfire.games.board import board_of
from fleetfire.games.catalog import resolve_rules
from fleetfire.games.errors import RuleError
from fleetfire.games.moves import PlacedShip, Ready
from fleetfire.games.naval.fleet import Defence, check_fleet, commitment_of
from fleetfire.games.naval.shapes import placements, rotations
from tests.lib.games.table import Table

VECTORS = json.loads(Path(__file__).with_name("naval.json").read_text(encoding="utf-8"))


def each(kind):
    return pytest.mark.parametrize("case", VECTORS[kind], ids=lambda case: case.get("name"))


def rules_of(case):
    return resolve_rules("classic", VECTORS["rules"][case["rules"]])


def fleet_of(case):
    return [PlacedShip(**ship) for ship in case["fleet"]]


def points_of(rows):
    return tuple((r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "*")


@each("shapes")
def test_shape_turns_and_fits(case):
    shape = tuple(case["shape"])
    assert list(rotations(shape)) == [points_of(rows) for rows in case["rotations"]]
    assert len(placements(shape, board_of(case["size"]))) == case["berths"]


@each("fleets")
def test_fleet_is_legal_or_not(case):
    rules, fleet = rules_of(case), fleet_of(case)
    if case["legal"]:
        check_fleet(rules, fleet)
    else:
        with pytest.raises(RuleError):
            check_fleet(rules, fleet)


@each("commitments")
def test_commitment(case):
    assert commitment_of(case["salt"], fleet_of(case)) == case["commitment"]


@each("answers")
def test_salvo_is_answered(case):
    defence = Defence(rules_of(case), fleet_of(case))
    defence.answer(case["before"])
    answers = defence.answer(case["salvo"])
    assert [answer.model_dump(exclude_none=True) for answer in answers] == case["answers"]


@each("audits")
def test_reveal_is_audited(case):
    table = Table(rules_of(case))
    table.play("host", Ready())
    table.play("guest", Ready(commitment=case["commitment"]))
    if results := case["results"]:
        table.fire(" ".join(result["cell"] for result in results))
        table.report(*(f"{result['outcome']} {result.get('ship', '')}" for result in results))
    assert table.audit("guest", fleet_of(case), case["salt"]) == case["honest"]


def test_weapons_strike_and_fire_spreads():
    case = VECTORS["barrage"]
    table = Table(rules_of(case)).place(fleet_of(case), fleet_of(case))
    for column, shot in enumerate(case["shots"], 1):
        fired = table.fire(shot["aim"], shot["weapon"])
        assert (fired.cells, fired.aflame or [], fired.ammo) == (shot["cells"], shot["aflame"], shot["ammo"])
        table.report()
        table.shoot(f"I{column}")
