"""Placing a fleet: by hand, at random or from a named layout."""

from contextlib import suppress

from fleetfire.client.secret import unpredictable_fleet
from fleetfire.games.board import Cell
from fleetfire.games.catalog import LAYOUTS
from fleetfire.games.errors import Illegal, Malformed, RuleError
from fleetfire.games.moves import PlacedShip
from fleetfire.games.naval.fleet import Fleet, check_fleet, claimed_by
from fleetfire.games.naval.layouts import place_ship
from fleetfire.games.naval.rules import NavalRules, Ship
from fleetfire.games.naval.shapes import is_straight, rotations
from fleetfire_cli.play.notation import Notation, NotCells
from fleetfire_cli.play.questions import Question
from fleetfire_cli.play.wording import ship_name

_ACROSS = ("across", "a", "right", "r", "horizontal", "h")
_DOWN = ("down", "d", "vertical", "v")


class Placing(Question[Fleet]):
    """With `confirms`, a complete fleet stays on show until the player accepts it."""

    def __init__(self, game: str, rules: NavalRules, notation: Notation, *, confirms: bool) -> None:
        self._rules, self._notation, self._confirms = rules, notation, confirms
        self._drafts: list[Fleet] = [[]]
        self.layouts: dict[str, Fleet] = {}
        for layout in LAYOUTS.get(game, ()):
            # Changed rules may have outlawed it.
            with suppress(RuleError):
                check_fleet(rules, layout.fleet)
                self.layouts[layout.name] = layout.fleet

    @property
    def fleet(self) -> Fleet:
        return self._drafts[-1]

    @property
    def ship(self) -> Ship | None:
        """The next to be placed."""
        return next(iter(self._rules.fleet[len(self.fleet) :]), None)

    @property
    def prompt(self) -> str:
        return f"{ship_name(self.ship.ship)} ({self.ship.cell_count})" if self.ship else "Ready?"

    @property
    def hint(self) -> str:
        whole = ", ".join(["random", *self.layouts])
        if self.ship is None:
            return f"Enter to start; or {whole}, undo, clear"
        return f"{self._example(self.ship)}; or {'undo, clear, random' if self.fleet else whole}"

    def take(self, words: str) -> Fleet | None:
        words = words.removeprefix("layout ").replace(" way ", " ")
        if self.ship is None and words in ("", "ready", "y", "yes", "ok"):
            return self.fleet
        if words != "undo":
            self._drafts.append(self._after(words))
        elif len(self._drafts) > 1:
            self._drafts.pop()
        return self.fleet if self.ship is None and not self._confirms else None

    def _after(self, words: str) -> Fleet:
        if words in ("random", "r", "auto") or not (words or self.fleet):
            return unpredictable_fleet(self._rules)
        if words in self.layouts:
            return self.layouts[words]
        if words == "clear":
            return []
        if self.ship is None:
            raise Illegal(f"Every ship is placed. Press {self.hint}.")
        try:
            placed = self._place(self.ship, words)
        except NotCells:
            raise Malformed(f"To place {ship_name(self.ship.ship)}, type {self.hint}.") from None
        self._check_clear(placed)
        return [*self.fleet, placed]

    def _example(self, ship: Ship) -> str:
        cell = self._notation.example
        if len(rotations(ship.shape)) == 1:
            return f"a cell such as {cell}"
        return f"{cell} across, {cell} down" if is_straight(ship.shape) else f"{cell} way 2"

    def _place(self, ship: Ship, words: str) -> PlacedShip:
        try:
            cells, way = self._notation.parse(words), ""
        except NotCells:
            where, _, way = words.rpartition(" ")
            cells = self._notation.parse(where)
        if len(cells) == 2 and is_straight(ship.shape) and not way:
            return self._between(ship, cells)
        if len(cells) > 1:
            raise NotCells
        turns = _turns(ship, way)
        try:
            return place_ship(self._rules, ship, cells[0], turns)
        except Illegal:
            corner = self._notation.name(cells[0])
            raise Illegal(f"{ship_name(ship.ship)} would reach off the board from {corner}.") from None

    def _between(self, ship: Ship, ends: list[Cell]) -> PlacedShip:
        first, last = sorted(ends, key=self._rules.board.index)
        for turns in (0, 1):
            with suppress(Illegal):
                if (placed := place_ship(self._rules, ship, first, turns)).cells[-1] == last:
                    return placed
        raise Malformed(f"{ship_name(ship.ship)} covers {ship.cell_count} cells of one row or one column.")

    def _check_clear(self, placed: PlacedShip) -> None:
        board = self._rules.board
        mask, name = board.mask(placed.cells), ship_name(placed.ship)
        if mask & board.islands:
            raise Illegal(f"{name} would lie on an island.")
        for earlier in self.fleet:
            if mask & board.mask(earlier.cells):
                raise Illegal(f"{name} would overlap {ship_name(earlier.ship)}.")
            if mask & claimed_by(self._rules, board.mask(earlier.cells)):
                raise Illegal(f"{name} would touch {ship_name(earlier.ship)}. Even corners must stay apart.")


def _turns(ship: Ship, way: str) -> int:
    outlines = rotations(ship.shape)
    if is_straight(ship.shape):
        lies_across = outlines[0][-1][0] == 0
        if way in ("", *_ACROSS, *_DOWN):
            return int(lies_across == (way in _DOWN))
    elif (way or "1") in (numbers := [str(turns + 1) for turns in range(len(outlines))]):
        return numbers.index(way or "1")
    raise NotCells
