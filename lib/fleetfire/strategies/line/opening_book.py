"""The first two moves on 4x4, which take too long to solve within one decision. A test recomputes them."""

from functools import cache
from itertools import product

from fleetfire.games.line.path import Path, Stroke, legal_strokes
from fleetfire.games.line.referee import stroke_of
from fleetfire.games.line.rules import LineRules

_SIZE = 4

# Every opening line but for turns and reflections, with the replies that beat it. One that has none wins.
_REFUTATIONS = {
    "A1-A2": "A1-B1 A2-A4 A2-B3",
    "A1-A3": "A3-A4 A3-C1",
    "A1-A4": "",
    "A1-B2": "B2-D4",
    "A1-C3": "C3-D4",
    "A1-D4": "",
    "A2-A3": "",
    "A2-B1": "",
    "A2-B2": "B2-D2",
    "A2-B3": "A2-A1",
    "A2-C2": "A2-C4 C2-C4 C2-D2",
    "A2-C4": "A2-A4 A2-C2 C4-A4 C4-C2",
    "A2-D2": "",
    "B2-B3": "",
    "B2-C3": "",
}

# Each opening that wins, with the replies that leave its player the most ways to go wrong.
_TRAPS = {
    "A1-A4": "A1-B2 A4-B3",
    "A1-D4": "A1-A2 A1-B1 D4-C4 D4-D3",
    "A2-A3": "A2-B3 A3-B2",
    "A2-B1": "A2-A4 B1-D1",
    "A2-D2": "A2-C4 D2-B4",
    "B2-B3": "B2-C1 B3-C4",
    "B2-C3": "B2-A1 C3-D4",
}


def winning_strokes(rules: LineRules, path: Path) -> tuple[Stroke, ...] | None:
    """All that win from here, which may be none. None: the position is not in the book."""
    return _book(rules).get(path) if rules.size == _SIZE else None


def best_traps(rules: LineRules, path: Path) -> tuple[Stroke, ...]:
    """Empty unless the position is in the book, and lost."""
    return _trap_book(rules).get(path, ()) if rules.size == _SIZE else ()


@cache
def _book(rules: LineRules) -> dict[Path, tuple[Stroke, ...]]:
    book = _in_every_aspect(rules, _REFUTATIONS)
    book[Path()] = tuple(stroke for stroke in legal_strokes(_SIZE, Path()) if not book[Path().after(stroke)])
    return book


@cache
def _trap_book(rules: LineRules) -> dict[Path, tuple[Stroke, ...]]:
    return _in_every_aspect(rules, _TRAPS)


def _in_every_aspect(rules: LineRules, pages: dict[str, str]) -> dict[Path, tuple[Stroke, ...]]:
    book = {}
    for (opening, replies), flips in product(pages.items(), product((False, True), repeat=3)):
        path = Path().after(_flipped(rules, opening, *flips))
        book[path] = tuple(_flipped(rules, reply, *flips) for reply in replies.split())
    return book


def _flipped(rules: LineRules, line: str, diagonally: bool, vertically: bool, horizontally: bool) -> Stroke:
    def image(dot: str) -> str:
        row, column = divmod(rules.board.index(dot), _SIZE)
        row, column = (column, row) if diagonally else (row, column)
        row = _SIZE - 1 - row if vertically else row
        column = _SIZE - 1 - column if horizontally else column
        return rules.board.names[row * _SIZE + column]

    return stroke_of(rules, *map(image, line.split("-")))
