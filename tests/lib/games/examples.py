"""Rules to test with: chosen ones, and hypothesis strategies for any."""

from random import Random

from hypothesis import HealthCheck, assume, settings
from hypothesis import strategies as st

from fleetfire.games.catalog import resolve_rules
from fleetfire.games.errors import Malformed
from fleetfire.games.moves import PlacedShip

SALT = "0123456789abcdef0123456789abcdef"

ANGLE = ["*..", "*..", "*..", "***"]
SHAPES = [["*"], ["**"], ["***"], ["*", "*", "*", "*"], ["**", "*."], ["**", "**"], [".**", "**."], ["*.*"]]


def seeded(examples):
    """The same examples on every run, however slow the machine."""
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=[HealthCheck.too_slow],
    )


def ships(*shapes):
    """A fleet named SHIP_1, SHIP_2 and so on. A number stands for a straight ship of that length."""
    return [
        {"ship": f"SHIP_{number}", "shape": ["*" * shape] if isinstance(shape, int) else shape}
        for number, shape in enumerate(shapes, start=1)
    ]


def rules_with(**overrides):
    return resolve_rules("classic", overrides)


def placed(*cells):
    """`placed("A1 A2", "C1")` lays SHIP_1 and SHIP_2."""
    return [PlacedShip(ship=f"SHIP_{n}", cells=ship.split()) for n, ship in enumerate(cells, start=1)]


rngs = st.integers(0, 2**32).map(Random)


@st.composite
def playable_rules(draw):
    announce = draw(st.sampled_from(["ship", "sunk", "hit"]))
    by_sinkings = announce != "hit"
    overrides = {
        "size": draw(st.integers(5, 9)),
        "fleet": ships(*draw(st.lists(st.sampled_from(SHAPES), min_size=1, max_size=5))),
        "touching": draw(st.booleans()),
        "announce": announce,
        "salvo": draw(
            st.sampled_from([1, 2, 10] + ["enemy_ships", "own_ships", "desperation"] * by_sinkings)
        ),
        "again": draw(st.sampled_from(["never", "hit"] + ["sunk"] * by_sinkings)),
        "ammo": draw(st.none() | st.integers(1, 120)),
    }
    try:
        return rules_with(**overrides)
    except Malformed:
        assume(False)


# Lone surrogates too, which hypothesis leaves out unless asked.
any_text = st.text(st.characters() | st.sampled_from('\ud800\udfff\x00\n\x7f\u202e\u200d😀"\\'))

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 30) | st.floats() | any_text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(any_text, inner, max_size=3),
    max_leaves=5,
)
