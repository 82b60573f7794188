"""Seas, ships and the path, drawn in ASCII. Every mark has a character of its own, so colour only helps."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from fleetfire.games.board import Cell
from fleetfire.games.naval.shapes import Shape, is_straight, rotations
from fleetfire.games.seats import Seat
from fleetfire.protocol.events import Drew
from fleetfire.strategies.budget import UNLIMITED
from fleetfire.strategies.line.view import LineView
from fleetfire.strategies.naval.drift import drifted_misses, known_water
from fleetfire.strategies.naval.view import NavalView
from fleetfire.strategies.naval.wrecks import Wrecks, find_wrecks
from fleetfire_cli.play.notation import Notation
from fleetfire_cli.play.text import GAP, StyledLine, beside, width_of

MARKS = {
    "water": ".",
    "ship": "#",
    "miss": "o",
    "hit": "X",
    "sunk": "@",
    "burning": "^",
    "aimed": "+",
    "island": "%",
    "empty": "-",
    "drifted": ":",
}

_ON_SCREEN = {"north": "up", "east": "right", "south": "down", "west": "left"}

# Characters are about twice as tall as wide, so these keep the dots square.
_DOT_ROWS, _DOT_COLUMNS = 3, 6


@lru_cache(maxsize=4)
def _wrecks(view: NavalView) -> Wrecks:
    return find_wrecks(view, UNLIMITED)


def marks_of(attack: NavalView, ships: Collection[Cell], aimed: Collection[Cell] = ()) -> dict[Cell, str]:
    """What lies in the sea that `attack` is aimed at."""
    board = attack.rules.board
    layers = {
        "island": board.cells(board.islands),
        "drifted": board.cells(drifted_misses(attack)),
        "empty": board.cells(known_water(attack)) if attack.gusts else (),
        "ship": ships,
        "miss": attack.misses,
        "hit": attack.hits,
        "burning": attack.burning,
        "sunk": board.cells(_wrecks(attack).cells),
        "aimed": aimed,
    }
    return {cell: mark for mark, cells in layers.items() for cell in cells}


def afloat(attack: NavalView, *, briefly: bool) -> str:
    """The ships' lengths where that says which they are, or else their number."""
    rules = attack.rules
    if rules.announce == "hit":
        return f"{len(attack.hits)} of {rules.fleet_cells} hit"
    count = len(rules.fleet) - sum(shot.outcome == "SUNK" for shot in attack.shots)
    shapes = list(_wrecks(attack).afloat.elements())
    has_sizes = 0 < len(shapes) == count <= 10 and all(is_straight(ship.shape) for ship in rules.fleet)
    if has_sizes and not briefly:
        return "sizes left " + " ".join(str("".join(shape).count("*")) for shape in shapes)
    return f"{count} afloat"


def forecast(view: NavalView) -> list[StyledLine]:
    if view.rules.wind is None:
        return []
    if view.forecast is None:
        return [[("note", "The wind has dropped.")]]
    turns = view.turns_to_gust
    when = "after this turn" if not turns else "after your next turn" if turns == 1 else f"in {turns} turns"
    return [[("aimed", f"Gust to the {view.forecast} ({_ON_SCREEN[view.forecast]}) {when}")]]


def sea(
    notation: Notation, marks: Mapping[Cell, str], latest: Collection[Cell], width: int
) -> list[StyledLine]:
    """Cells are three columns wide if two such seas fit in `width`, and two otherwise."""
    board = notation.board
    is_roomy = 2 * (1 + 3 * board.columns) + GAP <= width
    if is_roomy:
        rulers = [" " + "".join(f"{label:>2} " for label in notation.columns)]
    else:
        digits = zip(*(f"{label:>2}" for label in notation.columns), strict=True)
        rulers = ["  " + " ".join(row) for row in digits if "".join(row).strip()]
    heading: list[StyledLine] = [[("label", ruler)] for ruler in rulers]
    rows = []
    for row, label in enumerate(notation.rows):
        line = [("label", label)]
        for column in range(board.columns):
            cell = board.name_at(row, column)
            mark = marks.get(cell, "water")
            if is_roomy:
                line.append((mark, f"[{MARKS[mark]}]" if cell in latest else f" {MARKS[mark]} "))
            else:
                line += [("", " "), (f"{mark},latest" if cell in latest else mark, MARKS[mark])]
        rows.append(line)
    # A sea this tall has to be scrolled, which takes the upper ruler out of sight.
    return heading + rows + (heading if board.rows > 16 else [])


def legend(entries: Sequence[StyledLine], hint: str, width: int) -> list[StyledLine]:
    """On as many lines as `width` calls for, with no entry split."""
    lines = [entries[0]]
    for gap, entry in [*(("  ", entry) for entry in entries[1:]), ("  |  ", [("note", hint)])]:
        longer = [*lines[-1], ("note", gap), *entry]
        if width_of([longer]) <= width:
            lines[-1] = longer
        else:
            lines.append(entry)
    return lines


def ways(shape: Shape, width: int) -> list[StyledLine]:
    """A ship in each of its rotations, numbered, and in the box whose corner the player names."""
    lines: list[StyledLine] = []
    for number, outline in enumerate(rotations(shape), 1):
        rows, columns = (range(max(axis) + 1) for axis in zip(*outline, strict=True))
        picture: list[StyledLine] = [[("label", f"way {number}")]]
        for row in rows:
            picture.append([("ship", "# ") if (row, c) in outline else ("water", ". ") for c in columns])
        lines = beside(lines, picture, width) if lines else picture
    return lines


def path(view: LineView, notation: Notation, lines: Sequence[Drew], seat: Seat) -> list[StyledLine]:
    board = view.rules.board

    def spot(dot: Cell) -> tuple[int, int]:
        row, column = board.point(board.index(dot))
        return row * _DOT_ROWS, column * _DOT_COLUMNS

    canvas: dict[tuple[int, int], tuple[str, str]] = {}
    for line in lines:
        (top, left), (bottom, right) = sorted((spot(line.start), spot(line.end)))
        stroke = "-" if top == bottom else "|" if left == right else "\\" if left < right else "/"
        steps = bottom - top or right - left
        for step in range(steps):
            at = top + (bottom - top) * step // steps, left + (right - left) * step // steps
            canvas[at] = ("ship" if line.seat == seat else "hit", stroke)
    unused = view.unused
    for dot in board.names:
        canvas[spot(dot)] = ("aimed", "@") if dot in view.ends else ("", "o" if dot in unused else "*")
    picture: list[StyledLine] = [[("label", "   " + (" " * (_DOT_COLUMNS - 1)).join(notation.columns))]]
    last_y, last_x = spot(board.names[-1])
    for y in range(last_y + 1):
        label = " " if y % _DOT_ROWS else notation.rows[y // _DOT_ROWS]
        row = [canvas.get((y, x), ("", " ")) for x in range(last_x + 1)]
        picture.append([("label", f"{label}  "), *row, ("", "  ")])
    return picture
