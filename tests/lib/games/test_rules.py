import pytest
from hypothesis import given
from hypothesis import strategies as st

from fleetfire.games.catalog import PRESETS, referee_for, resolve_rules, stored_referee
from fleetfire.games.errors import Malformed
from fleetfire.games.naval import placement
from fleetfire.games.naval.rules import NavalRules
from tests.lib.games.examples import json_values, playable_rules, rules_with, seeded, ships

RING = ["***", "*.*", "***"]


def test_classic_is_written_as_documented():
    lengths = {"CARRIER": 5, "BATTLESHIP": 4, "CRUISER": 3, "SUBMARINE": 3, "PATROL_BOAT": 2}
    assert resolve_rules("classic").model_dump(mode="json") == {
        "size": 10,
        "fleet": [{"ship": ship, "shape": ["*" * length]} for ship, length in lengths.items()],
        "touching": True,
        "first": "host",
        "salvo": 1,
        "again": "never",
        "announce": "ship",
        "ammo": None,
    }


@pytest.mark.parametrize("game", PRESETS)
def test_preset_is_unchanged_by_overriding_every_field_with_itself(game):
    referee_for(PRESETS[game]).check_rules()
    assert resolve_rules(game, PRESETS[game].model_dump(mode="json")) == PRESETS[game]


def test_unknown_game_is_refused_with_the_choices():
    with pytest.raises(Malformed, match=r"no game 'chess'\. Choose from classic"):
        resolve_rules("chess")


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ({"size": 4}, "size: .* 5"),
        ({"size": 27}, "size: .* 26"),
        ({"size": "10"}, "size: .*integer"),
        ({"size": 10.0}, "size: .*integer"),
        ({"size": float("nan")}, "size: "),
        ({"size": 10**5000}, "cannot be played"),
        ({"size": nested(100_000)}, "cannot be played"),
        ({"touching": 1}, "touching: .*boolean"),
        ({"tide": 3}, "Unknown field 'tide'"),
        ({"salvo": 0}, "salvo: must be 1 to 10"),
        ({"salvo": 11}, "salvo: must be 1 to 10"),
        ({"salvo": True}, "salvo: must be 1 to 10"),
        ({"salvo": [1]}, "salvo: must be 1 to 10"),
        ({"ammo": 0}, "ammo: .* 1"),
        ({"ammo": 5, "prices": {"bomb": 0, "incendiary": 1}}, "prices.bomb: "),
        ({"announce": "hit", "again": "sunk"}, "again 'sunk' depends on them"),
        ({"announce": "hit", "salvo": "own_ships"}, "salvo 'own_ships' depends on them"),
        ({"fleet": []}, "fleet: .*at least 1"),
        ({"fleet": ships(*[1] * 21)}, "fleet: .*at most 20"),
        ({"fleet": ships(2) * 2}, "same name"),
        ({"fleet": ships(["..."])}, "at least one '\\*'"),
        ({"fleet": ships(["*x*"])}, "fleet.0.shape.0: "),
        ({"fleet": [{"ship": "A:B1;C", "shape": ["*"]}]}, "fleet.0.ship: "),
        ({"fleet": ships(*[26] * 12), "size": 26}, "312 cells, and the most is 300"),
        ({"fleet": ships(11)}, "SHIP_1 does not fit on a sea of 10x10"),
        ({"fleet": ships(*[5] * 6), "size": 5}, "does not fit on a sea of 5x5"),
        ({"fleet": ships(RING, RING), "size": 5}, "does not fit on a sea of 5x5"),
        ({"size": 5, "touching": False}, "does not fit on a sea of 5x5 without touching"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_absurd_rules_are_refused_with_their_cause(overrides, cause):
    with pytest.raises(Malformed, match=cause):
        resolve_rules("classic", overrides)


def test_search_for_a_fit_gives_up_after_bounded_work(monkeypatch):
    claimed_by, ships_laid = placement.claimed_by, 0

    def counting(rules, mask):
        nonlocal ships_laid
        ships_laid += 1
        assert ships_laid <= placement.MAX_STEPS
        return claimed_by(rules, mask)

    monkeypatch.setattr(placement, "claimed_by", counting)
    # Sixteen rings fit, and there are billions of ways to find out that the last one does not.
    with pytest.raises(Malformed, match="too tight a fit for a sea of 14x14"):
        rules_with(size=14, fleet=ships(*[RING] * 17))
    assert ships_laid > 16


@seeded(120)
@given(st.dictionaries(st.sampled_from(list(NavalRules.model_fields)) | st.text(), json_values, max_size=2))
def test_any_override_gives_rules_or_a_refusal(overrides):
    try:
        rules = resolve_rules("classic", overrides)
    except Malformed as refusal:
        assert len(str(refusal).encode()) < 400
    else:
        assert all(name in NavalRules.model_fields for name in overrides)
        referee_for(rules).check_rules()


@seeded(40)
@given(playable_rules())
def test_stored_rules_read_back_the_same(rules):
    assert stored_referee("classic", rules.model_dump_json()).rules == rules
