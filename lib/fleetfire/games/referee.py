"""All that a room knows about a game."""

from typing import Literal, NamedTuple, Protocol, TypeVar

from fleetfire.games.facts import Ending, Fact, Next
from fleetfire.games.moves import Move, Reveal
from fleetfire.games.seats import Seat

# `host` and `guest` swap on each rematch.
First = Literal["host", "guest", "random"]

Position = TypeVar("Position")


class Verdict(NamedTuple):
    winner: Seat | None
    reason: Ending


class Referee(Protocol[Position]):
    """One set of rules, applied to immutable positions that hold public knowledge only."""

    @property
    def first(self) -> First: ...

    def check_rules(self) -> None:
        """Raise `Malformed`, after bounded work, if these rules cannot be played."""

    def start(self, first: Seat) -> Position: ...

    def awaited(self, position: Position) -> Next: ...

    def check(self, move: Move) -> None:
        """Raise `Malformed` if the move could never be right under these rules."""

    def play(self, position: Position, seat: Seat, move: Move) -> tuple[Position, Fact]:
        """Apply a move that has passed `check`, or raise `Illegal`."""

    def verdict(self, position: Position) -> Verdict | None: ...

    def has_committed(self, position: Position, seat: Seat) -> bool: ...

    def audit(self, position: Position, seat: Seat, reveal: Reveal) -> bool:
        """Whether a revealed secret is legal, is the one committed to, and bears out every answer."""
