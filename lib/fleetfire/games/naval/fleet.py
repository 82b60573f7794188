"""A placed fleet: whether it is legal, how it answers shots, and its commitment."""

import hashlib
from collections.abc import Iterable, Sequence

from fleetfire.games.board import Cell, Direction, Mask
from fleetfire.games.errors import Illegal, Malformed
from fleetfire.games.moves import Answer, PlacedShip
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.naval.shapes import placements
from fleetfire.games.naval.wind import drifted

# In the rules' order.
Fleet = Sequence[PlacedShip]

_MISS = Answer(outcome="MISS")
_HIT = Answer(outcome="HIT")


def fleet_from_masks(rules: NavalRules, masks: Sequence[Mask]) -> list[PlacedShip]:
    return [
        PlacedShip(ship=ship.ship, cells=rules.board.cells(mask))
        for ship, mask in zip(rules.fleet, masks, strict=True)
    ]


def claimed_by(rules: NavalRules, ship: Mask) -> Mask:
    """The cells that a ship keeps every other ship out of."""
    return ship if rules.touching else rules.board.with_corners(ship)


def check_fleet(rules: NavalRules, fleet: Fleet) -> None:
    """Raise `Malformed` or `Illegal`, saying what is wrong, unless the fleet is legal."""
    names = [ship.ship for ship in rules.fleet]
    if [placed.ship for placed in fleet] != names:
        raise Malformed(f"The fleet must be {', '.join(names)}, in that order.")
    taken = 0
    for ship, placed in zip(rules.fleet, fleet, strict=True):
        mask = rules.board.mask(placed.cells)
        if mask & rules.board.islands:
            raise Illegal(f"{ship.ship} lies on an island.")
        if len(placed.cells) != ship.cell_count or mask not in placements(ship.shape, rules.board):
            raise Malformed(f"{ship.ship} does not have its shape.")
        if mask & taken:
            raise Illegal(f"{ship.ship} {'overlaps' if rules.touching else 'touches'} another ship.")
        taken |= claimed_by(rules, mask)


def commitment_of(salt: str, fleet: Fleet) -> str:
    ships = ";".join(
        f"{placed.ship}:{','.join(sorted(placed.cells, key=lambda cell: (cell[0], int(cell[1:]))))}"
        for placed in fleet
    )
    return hashlib.sha256(f"{salt}|{ships}".encode()).hexdigest()


class Defence:
    """Answers shots truthfully, from a fleet."""

    def __init__(self, rules: NavalRules, fleet: Fleet) -> None:
        self._rules = rules
        self._announce = rules.announce
        self._struck: set[Cell] = set()
        self._lay(fleet)

    def drift(self, toward: Direction) -> None:
        """Take a gust."""
        board = self._rules.board
        ships = [board.mask(placed.cells) for placed in self.fleet]
        self._lay(
            fleet_from_masks(self._rules, drifted(self._rules, ships, board.mask(self._struck), toward))
        )

    def _lay(self, fleet: Fleet) -> None:
        # Where the ships lie now.
        self.fleet = fleet
        self._ship_at = {cell: placed for placed in fleet for cell in placed.cells}

    def answer(self, cells: Iterable[Cell]) -> list[Answer]:
        """Take the shots, in order. Call it once for each FIRED: a repeat may answer differently."""
        return [self._answer(cell) for cell in cells]

    def _answer(self, cell: Cell) -> Answer:
        placed = self._ship_at.get(cell)
        if placed is None:
            return _MISS
        self._struck.add(cell)
        if self._announce == "hit" or not self._struck.issuperset(placed.cells):
            return _HIT
        return Answer(outcome="SUNK", ship=placed.ship if self._announce == "ship" else None)
