"""Cells as XL-Spaceship writes them: `0x0` to `FxF`, the row and then the column."""

import re
from collections.abc import Iterable, Mapping

from fleetfire.games.board import Cell, board_of
from fleetfire.games.facts import Result
from fleetfire.games.moves import Outcome

BOARD = board_of(16)

_SHOT = re.compile("([0-9A-F])X([0-9A-F])")
_WORDS: Mapping[Outcome, str] = {"MISS": "miss", "HIT": "hit", "SUNK": "kill"}


def cell_of(shot: str) -> Cell | None:
    match = _SHOT.fullmatch(shot.strip().upper())
    return BOARD.name_at(int(match[1], 16), int(match[2], 16)) if match else None


def shot_at(cell: Cell) -> str:
    row, column = BOARD.point(BOARD.index(cell))
    return f"{row:X}x{column:X}"


def echo(salvo: Iterable[str], results: Iterable[Result]) -> dict[str, str]:
    """Each shot, spelt as it came, with its result. A cell that has none, or has had it, is a miss."""
    outcomes: dict[Cell | None, Outcome] = {result.cell: result.outcome for result in results}
    return {shot: _WORDS[outcomes.pop(cell_of(shot), "MISS")] for shot in dict.fromkeys(salvo)}


def sea_rows(results: Iterable[Result], ships: Iterable[Cell] = ()) -> list[str]:
    marks = dict.fromkeys(ships, "*")
    marks |= {result.cell: "-" if result.outcome == "MISS" else "X" for result in results}
    line = "".join(marks.get(cell, ".") for cell in BOARD.names)
    return [line[start : start + BOARD.columns] for start in range(0, BOARD.area, BOARD.columns)]
