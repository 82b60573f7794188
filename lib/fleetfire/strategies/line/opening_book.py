"""The first two moves on 4x4, which take too long to solve within one decision. A test recomputes them."""

from functools import cache
from itertools import product

from fleetfire.games.board import board_of
from fleetfire.games.line.path import Path, Stroke, legal_strokes
from fleetfire.games.line.referee import stroke_of
from fleetfire.games.line.rules import LINE, LineRules

_BOARD = board_of(4)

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
    return _book().get(path) if rules.board is _BOARD else None


def best_traps(rules: LineRules, path: Path) -> tuple[Stroke, ...]:
    """Empty unless the position is in the book, and lost."""
    return _trap_book().get(path, ()) if rules.board is _BOARD else ()


@cache
def _book() -> dict[Path, tuple[Stroke, ...]]:
    book = _with_reflections(_REFUTATIONS)
    book[Path()] = tuple(stroke for stroke in legal_strokes(_BOARD, Path()) if not book[Path().after(stroke)])
    return book


@cache
def _trap_book() -> dict[Path, tuple[Stroke, ...]]:
    return _with_reflections(_TRAPS)


def _with_reflections(replies_to: dict[str, str]) -> dict[Path, tuple[Stroke, ...]]:
    return {
        Path().after(_flipped(opening, *flips)): tuple(_flipped(reply, *flips) for reply in replies.split())
        for (opening, replies), flips in product(replies_to.items(), product((False, True), repeat=3))
    }


def _flipped(line: str, diagonally: bool, vertically: bool, horizontally: bool) -> Stroke:
    def image(dot: str) -> str:
        row, column = _BOARD.point(_BOARD.index(dot))[:: -1 if diagonally else 1]
        return _BOARD.name_at(3 - row if vertically else row, 3 - column if horizontally else column)

    return stroke_of(LINE, *map(image, line.split("-")))
