import pytest

from fleetfire.games.catalog import PRESETS
from fleetfire.games.naval.presets import NAVAL_PRESETS
from fleetfire.games.naval.shapes import rotations
from tests.lib.games.plain_model import is_legal

# Each ship as drawn, and after each clockwise quarter turn that gives a new outline.
TURNS = {
    "WINGER": ["*.* *.* .*. *.* *.*", "**.** ..*.. **.**"],
    "ANGLE": ["*.. *.. *.. ***", "**** *... *...", "*** ..* ..* ..*", "...* ...* ****"],
    "A_CLASS": [".*. *.* *** *.*", "***. .*.* ***.", "*.* *** *.* .*.", ".*** *.*. .***"],
    "B_CLASS": ["**. *.* **. *.* **.", "***** *.*.* .*.*.", ".** *.* .** *.* .**", ".*.*. *.*.* *****"],
    "S_CLASS": [
        ".**. *... .**. ...* .**.",
        "...*. *.*.* *.*.* .*...",
    ],
}


def outline(drawing):
    rows = enumerate(drawing.split())
    return tuple((r, c) for r, row in rows for c, mark in enumerate(row) if mark == "*")


def test_xl_has_the_five_shapes_with_their_rotations_and_no_mirror_image():
    fleet = PRESETS["xl"].fleet
    assert {ship.ship: rotations(ship.shape) for ship in fleet} == {
        name: tuple(map(outline, drawings)) for name, drawings in TURNS.items()
    }
    assert [ship.cell_count for ship in fleet] == [9, 6, 8, 10, 8]


@pytest.mark.parametrize(
    ("game", "lengths", "fields"),
    [
        ("streak", [4, 3, 3, 2, 2, 2, 1, 1, 1, 1], (10, False, "random", 1, "hit", "sunk", None)),
        ("xl", [9, 6, 8, 10, 8], (16, False, "random", "enemy_ships", "never", "sunk", None)),
        ("arsenal", [5, 4, 3, 2, 1], (10, True, "host", 1, "never", "ship", 100)),
    ],
)
def test_preset_has_its_documented_rules(game, lengths, fields):
    rules = PRESETS[game]
    assert [ship.cell_count for ship in rules.fleet] == lengths
    assert tuple(rules.model_dump(exclude={"fleet", "prices"}).values()) == fields


@pytest.mark.parametrize("game", NAVAL_PRESETS)
def test_every_layout_is_legal(game):
    rules, layouts = NAVAL_PRESETS[game]
    assert [layout.name for layout in layouts if is_legal(rules, layout.fleet)] == [
        "coast",
        "convoy",
        "scatter",
    ]
