from dataclasses import replace
from random import Random

import pytest

from fleetfire.games.catalog import PRESETS, resolve_rules
from fleetfire.games.naval.weapons import WEAPONS
from fleetfire.strategies.budget import UNLIMITED
from fleetfire.strategies.levels import strategy_for
from tests.lib.strategies.prices import KITS, attacks, share_won
from tests.lib.strategies.views import targets, view_after

ARSENAL = PRESETS["arsenal"]
levels = pytest.mark.parametrize("level", ["medium", "hard"])


def armed(shots, ammo, rules=ARSENAL):
    return replace(view_after(rules, shots), weapons=WEAPONS, ammo=ammo)


def weapon(level, view):
    return strategy_for(level, view.rules)(view, Random(1), UNLIMITED).weapon or "gun"


@levels
@pytest.mark.parametrize(
    ("shots", "ammo", "wanted"), [("", 200, "bomb"), ("E5 HIT", 95, "incendiary"), ("", 60, "gun")]
)
def test_level_bombs_when_rich_sets_a_found_ship_alight_and_saves_when_poor(level, shots, ammo, wanted):
    assert weapon(level, armed(shots, ammo)) == wanted


@pytest.mark.parametrize(
    ("shots", "ammo", "wanted"), [("", 100, "bomb"), ("A1 HIT, A2 HIT", 90, "incendiary"), ("", 40, "gun")]
)
def test_expert_opens_with_bombs_and_sets_a_ship_alight_once_it_knows_how_it_lies(shots, ammo, wanted):
    assert weapon("expert", armed(shots, ammo)) == wanted


@pytest.mark.parametrize("level", ["medium", "hard", "expert"])
def test_level_does_not_buy_what_is_too_dear(level):
    dear = resolve_rules("arsenal", {"prices": {"bomb": 60, "incendiary": 60}})
    assert weapon(level, armed("E5 HIT", 100, dear)) == "gun"


@pytest.mark.parametrize("level", ["medium", "hard", "expert"])
def test_level_leaves_a_burning_ship_to_the_fire(level):
    view, beside = armed("E5 HIT", 20), {"D5", "F5", "E4", "E6"}
    assert targets(strategy_for(level, ARSENAL), view) <= beside
    assert not targets(strategy_for(level, ARSENAL), replace(view, _aflame=view.hit_mask)) & beside


@levels
def test_level_uses_every_weapon_at_the_standard_prices_and_gains_by_it(level):
    with_all = attacks(ARSENAL, 20, level=level)
    assert {used for attack in with_all for used in attack.fired} == set(WEAPONS)
    assert share_won(with_all, attacks(ARSENAL, 20, KITS["gun only"], level)) > 0.65
