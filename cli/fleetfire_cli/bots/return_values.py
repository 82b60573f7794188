"""What a bot's functions may return, and the moves and fleets that it stands for."""

import re
import reprlib
from collections.abc import Iterable, Mapping
from itertools import islice

from fleetfire.games.board import Board, Cell
from fleetfire.games.catalog import Rules
from fleetfire.games.errors import Malformed
from fleetfire.games.moves import Draw, Fire, PlacedShip
from fleetfire.games.naval.fleet import check_fleet
from fleetfire.games.naval.rules import NavalRules

_CELL = re.compile(r"[A-Z][0-9]{1,3}")
_SPAN = re.compile(r"\s*(\w+)\s*-\s*(\w+)\s*")


def as_move(rules: Rules, value: object) -> Fire | Draw:
    """Raises `Malformed`. Whether the move is legal is for the referee to say."""
    if isinstance(value, Fire | Draw):
        return value
    if isinstance(rules, NavalRules):
        if cells := _cells(rules.board, value):
            return Fire(cells=cells)
        raise Malformed('Return a cell such as "B7", a list of cells, or a Fire.')
    dots = _cells(rules.board, span.groups() if (span := _span(value)) else value)
    if len(dots) != 2:
        raise Malformed('Return a line such as "A1-C3", or one of view.legal.')
    return Draw(start=dots[0], end=dots[1])


def as_fleet(rules: NavalRules, value: object) -> list[PlacedShip]:
    """Raises `RuleError` unless it is a legal fleet."""
    names = [ship.ship for ship in rules.fleet]
    ships = _items(value, len(names))
    if isinstance(value, Mapping):
        by_name = {str(name).upper(): cells for name, cells in value.items()}
    elif all(isinstance(ship, PlacedShip) for ship in ships):
        by_name = {ship.ship: ship.cells for ship in ships if isinstance(ship, PlacedShip)}
    else:
        by_name = dict(zip(names, ships, strict=False))
    if len(ships) != len(names) or set(by_name) != set(names):
        raise Malformed(f"Return the cells of each of {', '.join(names)}.")
    fleet = [PlacedShip(ship=name, cells=_ship_cells(rules.board, by_name[name])) for name in names]
    check_fleet(rules, fleet)
    return fleet


def in_brief(value: object) -> str:
    """The same text in every run, so never an object's address."""
    return re.sub(r" at 0x[0-9a-fA-F.]+", "", _BRIEF.repr(value))


_BRIEF = reprlib.Repr()
_BRIEF.maxlist = _BRIEF.maxtuple = 3
_BRIEF.maxdict = _BRIEF.maxlevel = 2
_BRIEF.maxother = 60


def _ship_cells(board: Board, value: object) -> list[Cell]:
    if not (span := _span(value)):
        return _cells(board, value)
    corners = [board.point(board.index(cell)) for cell in _cells(board, span.groups())]
    if not corners:
        return []
    (top, bottom), (left, right) = map(sorted, zip(*corners, strict=True))
    return [board.name_at(row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)]


def _span(value: object) -> re.Match[str] | None:
    return _SPAN.fullmatch(value) if isinstance(value, str) else None


def _cells(board: Board, value: object) -> list[Cell]:
    """Empty unless all of it is cells. Raises `Malformed` for one that is off the board."""
    words = _items(value.replace(",", " ").split() if isinstance(value, str) else value, board.area)
    cells = [word.strip().upper() if isinstance(word, str) else "" for word in words]
    if not all(map(_CELL.fullmatch, cells)):
        return []
    return [board.names[board.index(cell)] for cell in cells]


def _items(value: object, most: int) -> list[object]:
    """One more than `most` at the most, since a generator need not end."""
    return list(islice(value, most + 1)) if isinstance(value, Iterable) else []
