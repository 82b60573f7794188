"""Turns, legal strokes and the winner in Hold That Line."""

from random import Random

from msgspec import Struct

from fleetfire.games.errors import Illegal, Malformed
from fleetfire.games.facts import Drew, Fact, Next
from fleetfire.games.line.path import Path, Stroke, legal_strokes, strokes_from
from fleetfire.games.line.rules import LineRules
from fleetfire.games.moves import Draw, Move
from fleetfire.games.referee import Referee, Verdict
from fleetfire.games.seats import Seat, other


class LinePosition(Struct, frozen=True, tag="line"):
    mover: Seat
    path: Path


def stroke_of(rules: LineRules, start: str, end: str) -> Stroke:
    """Raises `Malformed` unless the two dots are on the board and in line."""
    first, last = rules.board.index(start), rules.board.index(end)
    for stroke in strokes_from(rules.board, first):
        if stroke.end == last:
            return stroke
    raise Malformed("A line joins two dots along a row, a column or a diagonal.")


class LineReferee(Referee[LinePosition]):
    def __init__(self, rules: LineRules) -> None:
        self.rules, self.board, self.first = rules, rules.board, rules.first

    def start(self, first: Seat, rng: Random | None = None) -> LinePosition:
        return LinePosition(first, Path())

    def awaited(self, position: LinePosition) -> Next:
        ends = self._open_ends(position.path) if position.path.ends else None
        return Next(action="DRAW", seats=[position.mover], cells=ends)

    def check(self, move: Move) -> None:
        if not isinstance(move, Draw):
            raise Malformed("That move belongs to another game.")
        stroke_of(self.rules, move.start, move.end)

    def play(
        self, position: LinePosition, seat: Seat, move: Move, rng: Random
    ) -> tuple[LinePosition, list[Fact]]:
        assert isinstance(move, Draw)
        path, stroke = position.path, stroke_of(self.rules, move.start, move.end)
        if seat != position.mover:
            raise Illegal("It is not your turn to draw.")
        if path.ends and stroke.start not in path.ends:
            raise Illegal(f"Start from an end of the path: {' or '.join(self._open_ends(path))}.")
        if touched := stroke.dots & path.dots:
            raise Illegal(f"The path already runs through {self.rules.board.cells(touched)[0]}.")
        if not path.allows(stroke):
            raise Illegal("That line would cross the path.")
        drew = Drew(seat=seat, start=move.start, end=move.end)
        return LinePosition(other(seat), path.after(stroke)), [drew]

    def verdict(self, position: LinePosition) -> Verdict | None:
        if any(legal_strokes(self.rules.board, position.path)):
            return None
        return Verdict(position.mover, "last_line")

    def _open_ends(self, path: Path) -> list[str]:
        starts = {stroke.start for stroke in legal_strokes(self.rules.board, path)}
        return [self.rules.board.names[start] for start in sorted(starts)]
