"""The named naval games."""

from fleetfire.games.naval.rules import NavalRules, Ship
from fleetfire.games.naval.shapes import straight


def _straight_ships(**lengths: int) -> tuple[Ship, ...]:
    return tuple(Ship(ship=name, shape=straight(length)) for name, length in lengths.items())


CLASSIC = NavalRules(
    size=10,
    fleet=_straight_ships(CARRIER=5, BATTLESHIP=4, CRUISER=3, SUBMARINE=3, PATROL_BOAT=2),
    touching=True,
    first="host",
    salvo=1,
    again="never",
    announce="ship",
    ammo=None,
)

NAVAL_PRESETS = {"classic": CLASSIC}
