"""What the prompt asks during and after play. Nothing here does I/O."""

from random import Random
from typing import Generic, TypeVar

from fleetfire.games.board import Cell
from fleetfire.games.errors import Illegal, Malformed
from fleetfire.games.line.referee import LinePosition, LineReferee
from fleetfire.games.moves import Draw, Fire, Weapon
from fleetfire.strategies.line.view import LineView
from fleetfire.strategies.naval.view import NavalView
from fleetfire_cli.play.notation import Notation

T = TypeVar("T")

_WEAPONS: dict[str, Weapon] = {"gun": "gun", "bomb": "bomb", "incendiary": "incendiary", "inc": "incendiary"}


class Question(Generic[T]):
    @property
    def prompt(self) -> str:
        raise NotImplementedError

    @property
    def hint(self) -> str:
        raise NotImplementedError

    def take(self, words: str) -> T | None:
        """The answer, or None if more is needed. A `RuleError` explains a line that changed nothing."""
        raise NotImplementedError


def split_weapon(words: str) -> tuple[Weapon, str]:
    """The weapon may come before or after its cell, and `fire at` before either."""
    rest = [word for word in words.split() if word not in ("fire", "at")]
    weapon = next((word for word in rest if word in _WEAPONS), "gun")
    return _WEAPONS[weapon], " ".join(word for word in rest if word != weapon)


class Aiming(Question[Fire]):
    """A salvo may be typed over several lines, so that one cell and Enter does not waste the rest."""

    def __init__(self, view: NavalView, notation: Notation) -> None:
        self._view, self._notation = view, notation
        self.aimed: list[Cell] = []

    @property
    def prompt(self) -> str:
        return "Fire at" if self._view.salvo == 1 else f"Shot {len(self.aimed) + 1} of {self._view.salvo}"

    @property
    def hint(self) -> str:
        view, example = self._view, self._notation.example
        if self.aimed:
            return "more cells, undo, or fire to shoot with these"
        special = [f"{w} {example} (costs {view.rules.price(w)})" for w in view.weapons if w != "gun"]
        return ", ".join([f"{'a cell' if view.salvo == 1 else 'cells'} such as {example}", *special])

    def take(self, words: str) -> Fire | None:
        if words == "undo" and self.aimed:
            self.aimed.pop()
            return None
        if words == "fire" and self.aimed:
            return Fire(cells=self.aimed)
        if not words:
            return None
        weapon, rest = split_weapon(words)
        cells = self.aimed + self._notation.parse(rest or words)
        self._check(cells, weapon)
        if weapon != "gun":
            return Fire(cells=cells, weapon=weapon)
        self.aimed = cells
        return Fire(cells=cells) if len(cells) == self._view.salvo else None

    def _check(self, cells: list[Cell], weapon: Weapon) -> None:
        view = self._view
        if weapon != "gun" and view.rules.ammo is None:
            raise Malformed(f"This game has no {weapon}.")
        if weapon not in view.weapons:
            raise Illegal(f"The {weapon} costs {view.rules.price(weapon)}, and you have {view.ammo} left.")
        if weapon != "gun" and len(cells) > 1:
            raise Malformed(f"Aim the {weapon} at one cell, with no other shot.")
        if len(cells) > view.salvo:
            shots = "one shot" if view.salvo == 1 else f"{view.salvo} shots"
            raise Illegal(f"That makes {len(cells)} cells, and you have {shots} this turn.")
        unused = set(view.unused)
        for cell in cells:
            if cell in (view.rules.islands or ()):
                raise Illegal(f"{self._notation.name(cell)} is an island.")
            if cell not in unused:
                raise Illegal(f"You have already fired at {self._notation.name(cell)}.")
            if cells.count(cell) > 1:
                raise Illegal(f"{self._notation.name(cell)} would be in this salvo twice.")


class Drawing(Question[Draw]):
    """The far dot alone will do where only one end of the path can reach it."""

    def __init__(self, view: LineView, notation: Notation) -> None:
        self._view, self._notation = view, notation

    @property
    def prompt(self) -> str:
        return "Draw"

    @property
    def hint(self) -> str:
        legal = self._view.legal
        example = f"two dots such as {legal[0].start} {legal[0].end}"
        starts = " or ".join(dict.fromkeys(line.start for line in legal))
        return f"{example}, starting from {starts}" if self._view.ends else example

    def take(self, words: str) -> Draw | None:
        if not words:
            return None
        view, dots = self._view, self._notation.parse(words)
        reaching = [line for line in view.legal if [line.end] == dots] if view.ends else []
        if len(reaching) == 1:
            return reaching[0]
        if len(dots) == 1 and dots[0] not in view.unused:
            raise Illegal(f"The path already runs through {dots[0]}.")
        if len(dots) != 2:
            raise Malformed(f"A line needs {self.hint}.")
        start, end = reversed(dots) if dots[1] in view.ends and dots[0] not in view.ends else dots
        line = Draw(start=start, end=end)
        # Only for its refusal, which says what is wrong with the line.
        LineReferee(view.rules).play(LinePosition(view.seat, view.path), view.seat, line, Random())
        return line


class Rematch(Question[bool]):
    @property
    def prompt(self) -> str:
        return "Rematch?"

    @property
    def hint(self) -> str:
        return "yes or no"

    def take(self, words: str) -> bool | None:
        if words in ("y", "yes", "rematch", "again"):
            return True
        if words in ("n", "no"):
            return False
        if words:
            raise Malformed("The game is over. Type yes for a rematch, or no to leave.")
        return None
