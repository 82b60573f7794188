"""What a seat sees of Hold That Line: everything."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from fleetfire.games.board import Cell
from fleetfire.games.facts import Drew, Fact, Next
from fleetfire.games.line.path import Path, Stroke, legal_strokes
from fleetfire.games.line.referee import stroke_of
from fleetfire.games.line.rules import LineRules
from fleetfire.games.moves import Draw
from fleetfire.games.seats import Seat


@dataclass(frozen=True)
class LineView:
    """Immutable. Lists of dots run by row and then by column."""

    rules: LineRules
    seat: Seat
    lines: tuple[Draw, ...] = ()
    """Both seats' lines, in the order drawn."""

    def after(self, fact: Fact, awaited: Next | None) -> Self:
        """The view once a fact is known. Give it every event of a round: `view.after(event, event.next)`."""
        if not isinstance(fact, Drew):
            return self
        return replace(self, lines=(*self.lines, Draw(start=fact.start, end=fact.end)))

    @property
    def legal(self) -> list[Draw]:
        """The lines that may come next. An opening line is listed in one direction only."""
        return [self.draw(stroke) for stroke in self.strokes]

    @property
    def ends(self) -> list[Cell]:
        return [self.rules.board.names[end] for end in self.path.ends]

    @property
    def unused(self) -> list[Cell]:
        return self.rules.board.cells(self.rules.board.everything & ~self.path.dots)

    @property
    def progress(self) -> int:
        """Differs at each of the seat's turns in a round."""
        return len(self.lines)

    @cached_property
    def path(self) -> Path:
        path = Path()
        for line in self.lines:
            path = path.after(stroke_of(self.rules, line.start, line.end))
        return path

    @property
    def strokes(self) -> list[Stroke]:
        return list(legal_strokes(self.rules.board, self.path))

    def draw(self, stroke: Stroke) -> Draw:
        names = self.rules.board.names
        return Draw(start=names[stroke.start], end=names[stroke.end])
