"""The facts of a naval turn. Most are among a few hundred, which cost more to build than to keep."""

from functools import lru_cache

from fleetfire.games.board import Board, Cell
from fleetfire.games.facts import Fired, Next, Reported, Result
from fleetfire.games.moves import Outcome, Weapon
from fleetfire.games.seats import Seat

# Every single shot and answer on a sea of 10, for both seats.
_KEPT = 2048

Answers = tuple[tuple[Cell, Outcome, str | None], ...]


@lru_cache(_KEPT)
def shot_awaited(seat: Seat, shots: int, weapons: tuple[Weapon, ...] | None) -> Next:
    return Next(action="FIRE", seats=[seat], shots=shots, weapons=None if weapons is None else list(weapons))


@lru_cache(_KEPT)
def fired(board: Board, seat: Seat, cells: tuple[int, ...]) -> Fired:
    return Fired(seat=seat, cells=[board.names[index] for index in cells])


@lru_cache(_KEPT)
def report_awaited(board: Board, seat: Seat, cells: tuple[int, ...]) -> Next:
    return Next(action="REPORT", seats=[seat], cells=[board.names[index] for index in cells])


def reported(seat: Seat, answers: Answers) -> Reported:
    # The answers to a salvo are large, and seldom come twice.
    return _kept_reported(seat, answers) if len(answers) == 1 else _reported(seat, answers)


def _reported(seat: Seat, answers: Answers) -> Reported:
    results = [Result(cell=cell, outcome=outcome, ship=ship) for cell, outcome, ship in answers]
    return Reported(seat=seat, results=results)


_kept_reported = lru_cache(_KEPT)(_reported)
