"""All that a room knows about a game."""

from collections.abc import Callable
from random import Random
from typing import Literal, NamedTuple, Protocol, TypeVar

from fleetfire.games.board import Board, Direction
from fleetfire.games.errors import Malformed
from fleetfire.games.facts import Action, Ending, Fact, Next
from fleetfire.games.moves import Move, Reveal
from fleetfire.games.seats import Seat

# `host` and `guest` swap on each rematch.
First = Literal["host", "guest", "random"]

Position = TypeVar("Position")


class Verdict(NamedTuple):
    winner: Seat | None
    reason: Ending


class Referee(Protocol[Position]):
    """One set of rules, applied to immutable positions that hold public knowledge only.

    The defaults suit a game in which players only take turns, and hide nothing.
    """

    board: Board
    first: First
    # What a seat does before play, and may do before its opponent has come.
    setup_actions: tuple[Action, ...] = ()
    # What a client does without asking its player.
    automatic_actions: tuple[Action, ...] = ()

    def start(self, first: Seat, rng: Random | None = None) -> Position:
        """`rng` is needed where a round begins with a draw."""

    def forecast(self, position: Position) -> Direction | None:
        return None

    def awaited(self, position: Position) -> Next: ...

    def check(self, move: Move) -> None:
        """Raise `Malformed` if the move could never be right under these rules."""

    def play(self, position: Position, seat: Seat, move: Move, rng: Random) -> tuple[Position, list[Fact]]:
        """Apply a move that has passed `check`, or raise `Illegal`. The move's own fact comes first."""

    def verdict(self, position: Position) -> Verdict | None: ...

    def check_rules(self, checkpoint: Callable[[], None] = lambda: None) -> None:
        """Raise `Malformed`, after bounded work, if these rules cannot be played.

        Long work calls `checkpoint` every millisecond or so.
        """
        return

    def check_provable(self, move: Move) -> None:
        """In a verified room: raise `Malformed` if the move would leave `audit` nothing to go by."""
        return

    def has_committed(self, position: Position, seat: Seat) -> bool:
        return False

    def audit(self, position: Position, seat: Seat, reveal: Reveal) -> bool:
        """Whether a revealed secret is legal, is the one committed to, and bears out every answer."""
        raise Malformed("This game has nothing to reveal.")

    def is_beaten(self, position: Position, seat: Seat, reveal: Reveal) -> bool:
        """Whether a secret that has passed `audit` has lost, counting what its owner has yet to answer."""
        return False
