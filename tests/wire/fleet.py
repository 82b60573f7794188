"""The one classic fleet that every test seat holds."""

FLEET = {
    "CARRIER": ["A1", "A2", "A3", "A4", "A5"],
    "BATTLESHIP": ["B1", "B2", "B3", "B4"],
    "CRUISER": ["C1", "C2", "C3"],
    "SUBMARINE": ["D1", "D2", "D3"],
    "PATROL_BOAT": ["E1", "E2"],
}
SHIP_CELLS = [cell for cells in FLEET.values() for cell in cells]
WATER = [cell for row in "JIHGFEDCBA" for n in range(10, 0, -1) if (cell := f"{row}{n}") not in SHIP_CELLS]


class Sea:
    """Answers shots at that fleet truthfully."""

    def __init__(self):
        self._struck = set()

    @property
    def is_empty(self):
        return self._struck.issuperset(SHIP_CELLS)

    def answer(self, cell):
        self._struck.add(cell)
        for ship, cells in FLEET.items():
            if cell in cells:
                sunk = self._struck.issuperset(cells)
                return {"outcome": "SUNK", "ship": ship} if sunk else {"outcome": "HIT"}
        return {"outcome": "MISS"}
