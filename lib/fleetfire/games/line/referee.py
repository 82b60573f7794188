"""Turns, legal strokes and the winner in Hold That Line."""

from msgspec import Struct

from fleetfire.games.errors import Illegal, Malformed
from fleetfire.games.facts import Drew, Fact, Next
from fleetfire.games.line.path import Path, Stroke, legal_strokes, strokes_from
from fleetfire.games.line.rules import LineRules
from fleetfire.games.moves import Draw, Move, Reveal
from fleetfire.games.referee import First, Verdict
from fleetfire.games.seats import Seat, other


class LinePosition(Struct, frozen=True, tag="line"):
    mover: Seat
    path: Path


def stroke_of(rules: LineRules, start: str, end: str) -> Stroke:
    """Raises `Malformed` unless the two dots are on the board and in line."""
    first, last = rules.board.index(start), rules.board.index(end)
    for stroke in strokes_from(rules.size, first):
        if stroke.end == last:
            return stroke
    raise Malformed("A line joins two dots along a row, a column or a diagonal.")


class LineReferee:
    def __init__(self, rules: LineRules) -> None:
        self.rules = rules

    @property
    def first(self) -> First:
        return self.rules.first

    def check_rules(self) -> None:
        """Every size can be played."""

    def start(self, first: Seat) -> LinePosition:
        return LinePosition(first, Path())

    def awaited(self, position: LinePosition) -> Next:
        ends = self._open_ends(position.path) if position.path.ends else None
        return Next(action="DRAW", seats=[position.mover], cells=ends)

    def check(self, move: Move) -> None:
        if not isinstance(move, Draw):
            raise Malformed("That move belongs to another game.")
        stroke_of(self.rules, move.start, move.end)

    def play(self, position: LinePosition, seat: Seat, move: Move) -> tuple[LinePosition, Fact]:
        assert isinstance(move, Draw)
        path, stroke = position.path, stroke_of(self.rules, move.start, move.end)
        if seat != position.mover:
            raise Illegal("It is not your turn to draw.")
        if path.ends and stroke.start not in path.ends:
            raise Illegal(f"Start from an end of the path: {' or '.join(self._open_ends(path))}.")
        if stroke.dots & path.dots:
            raise Illegal(
                f"The path already runs through {self.rules.board.cells(stroke.dots & path.dots)[0]}."
            )
        if not path.allows(stroke):
            raise Illegal("That line would cross the path.")
        return LinePosition(other(seat), path.after(stroke)), Drew(seat=seat, start=move.start, end=move.end)

    def verdict(self, position: LinePosition) -> Verdict | None:
        if any(legal_strokes(self.rules.size, position.path)):
            return None
        return Verdict(position.mover, "last_line")

    def has_committed(self, position: LinePosition, seat: Seat) -> bool:
        return False

    def audit(self, position: LinePosition, seat: Seat, reveal: Reveal) -> bool:
        raise Malformed("This game has nothing to reveal.")

    def _open_ends(self, path: Path) -> list[str]:
        starts = {stroke.start for stroke in legal_strokes(self.rules.size, path)}
        return [self.rules.board.names[start] for start in sorted(starts)]
