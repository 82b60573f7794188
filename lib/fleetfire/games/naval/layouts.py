"""Ready-made fleets."""

from fleetfire.games.errors import Illegal
from fleetfire.games.model import Model
from fleetfire.games.moves import PlacedShip
from fleetfire.games.naval.fleet import check_fleet
from fleetfire.games.naval.rules import NavalRules, Ship
from fleetfire.games.naval.shapes import rotations


class Layout(Model):
    name: str
    fleet: list[PlacedShip]


def place_ship(rules: NavalRules, ship: Ship, corner: str, turns: int = 0) -> PlacedShip:
    """The ship after clockwise quarter turns, with the top left of the box around it at `corner`."""
    outlines = rotations(ship.shape)
    top, left = rules.board.point(rules.board.index(corner))
    points = [(top + row, left + column) for row, column in outlines[turns % len(outlines)]]
    if any(rules.board.at(*point) is None for point in points):
        raise Illegal(f"{ship.ship} would reach off the board from {corner}.")
    return PlacedShip(ship=ship.ship, cells=[rules.board.name_at(*point) for point in points])


def lay_out(rules: NavalRules, name: str, plan: str) -> Layout:
    """`plan` has a `CORNER` or `CORNER/TURNS` for each ship, in the rules' order."""
    spots = (spot.partition("/") for spot in plan.split())
    fleet = [
        place_ship(rules, ship, corner, int(turns or 0))
        for ship, (corner, _, turns) in zip(rules.fleet, spots, strict=True)
    ]
    check_fleet(rules, fleet)
    return Layout(name=name, fleet=fleet)
