"""The Python half of seas.json, whose answers are worked out from the rules and not by either program."""

import json
from contextlib import nullcontext
from pathlib import Path

import pytest

from fleetfire.games.catalog import resolve_rules
from fleetfire.games.errors import RuleError
from fleetfire.games.moves import PlacedShip
from fleetfire.games.naval.fleet import Defence, check_fleet
from fleetfire.games.naval.shapes import placements

VECTORS = json.loads(Path(__file__).with_name("seas.json").read_text(encoding="utf-8"))


def each(kind):
    return pytest.mark.parametrize("case", VECTORS[kind], ids=lambda case: case["name"])


def fleet_of(ships):
    return [PlacedShip(**ship) for ship in ships]


@each("drifts")
def test_fleet_drifts(case):
    defence = Defence(resolve_rules("classic", case["rules"]), fleet_of(case["fleet"]))
    defence.answer(case["hits"])
    defence.drift(case["toward"])
    assert defence.fleet == fleet_of(case["after"])


@each("fleets")
def test_fleet_is_legal_or_not(case):
    rules = resolve_rules("classic", case["rules"])
    with nullcontext() if case["legal"] else pytest.raises(RuleError):
        check_fleet(rules, fleet_of(case["fleet"]))


@each("berths")
def test_shape_has_so_many_berths(case):
    assert (
        len(placements(tuple(case["shape"]), resolve_rules("classic", case["rules"]).board)) == case["berths"]
    )
