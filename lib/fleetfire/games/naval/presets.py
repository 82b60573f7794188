"""The named naval games. A variant takes an entry here, and nothing else."""

from collections.abc import Iterable
from typing import NamedTuple

from fleetfire.games.naval.layouts import Layout, lay_out
from fleetfire.games.naval.rules import NavalRules, Ship
from fleetfire.games.naval.shapes import straight


class NavalPreset(NamedTuple):
    rules: NavalRules
    layouts: tuple[Layout, ...]


def _preset(rules: NavalRules, coast: str, convoy: str, scatter: str) -> NavalPreset:
    """Each of the three layouts is a plan for `lay_out`."""
    layouts = {"coast": coast, "convoy": convoy, "scatter": scatter}
    return NavalPreset(rules, tuple(lay_out(rules, name, plan) for name, plan in layouts.items()))


def _named_ships(**lengths: int) -> tuple[Ship, ...]:
    return tuple(Ship(ship=name, shape=straight(length)) for name, length in lengths.items())


def _numbered_ships(lengths: Iterable[int]) -> tuple[Ship, ...]:
    return _named_ships(**{f"SHIP_{number}": length for number, length in enumerate(lengths, 1)})


def _variant(**changes: object) -> NavalRules:
    return NavalRules.model_validate(dict(CLASSIC) | changes, extra="forbid")


CLASSIC = NavalRules(
    size=10,
    fleet=_named_ships(CARRIER=5, BATTLESHIP=4, CRUISER=3, SUBMARINE=3, PATROL_BOAT=2),
    touching=True,
    first="host",
    salvo=1,
    again="never",
    announce="ship",
    ammo=None,
)

STREAK = _variant(
    fleet=_numbered_ships([4, 3, 3, 2, 2, 2, 1, 1, 1, 1]),
    touching=False,
    first="random",
    again="hit",
    announce="sunk",
)

XL = _variant(
    size=16,
    fleet=(
        Ship(ship="WINGER", shape=("*.*", "*.*", ".*.", "*.*", "*.*")),
        Ship(ship="ANGLE", shape=("*..", "*..", "*..", "***")),
        Ship(ship="A_CLASS", shape=(".*.", "*.*", "***", "*.*")),
        Ship(ship="B_CLASS", shape=("**.", "*.*", "**.", "*.*", "**.")),
        Ship(ship="S_CLASS", shape=(".**.", "*...", ".**.", "...*", ".**.")),
    ),
    touching=False,
    first="random",
    salvo="enemy_ships",
    announce="sunk",
)

ARSENAL = _variant(fleet=_numbered_ships([5, 4, 3, 2, 1]), ammo=100)

STORM = _variant(wind={"every": 5, "gusts": 8})

# A broken ring, with a lagoon that any ship fits in.
ATOLL = _variant(columns=12, islands=("C6", "C7", "D4", "D9", "G4", "G9", "H6", "H7"))

_CLASSIC_LAYOUTS = "A2 D1/1 J4 E10/1 A9", "B3 D4 F3 H5 J3", "C8/1 H2 A2 D3/1 J8"

NAVAL_PRESETS = {
    "classic": _preset(CLASSIC, *_CLASSIC_LAYOUTS),
    "streak": _preset(
        STREAK,
        coast="A1 A6 C10/1 G10/1 J7 J3 H1 E1 D5 G6",
        convoy="B2 D2 D7 B8 F2 F6 F9 H3 H6 H9",
        scatter="B6/1 H2 A1/1 A9 I8/1 E2 D9 J5 G10 B3",
    ),
    "xl": _preset(XL, "A1 A14/2 M1 L14 L7", "B3 B8 B12 J4 J10", "B10/1 C3/3 G7/2 L2/1 K12"),
    "arsenal": _preset(ARSENAL, "A2 D1/1 J4 E10/1 A10", "B3 D4 F3 H5 J3", "C8/1 H2 A2 D3/1 J9"),
    "storm": _preset(STORM, *_CLASSIC_LAYOUTS),
    "atoll": _preset(ATOLL, "A2 D1/1 J4 E12/1 A10", "E4 F5 B5 I5 G6", "C11/1 I2 A2 D2/1 F7"),
}
