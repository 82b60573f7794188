"""One decision's search, within its steps and its time."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from fleetfire.games.board import Board
from fleetfire.games.line.path import Path, Stroke
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.line.solver import Solver

K = TypeVar("K")

# One position's turn at the search. The clock is read between turns, which is about every millisecond.
_SLICE = 500
# The rest is for the last turn, and for freeing what the search has remembered.
_SHARE_OF_BUDGET = 0.85


class Search:
    def __init__(self, board: Board, max_steps: int, budget: TimeBudget) -> None:
        self._solver = Solver(board)
        self._max_steps = max_steps
        self._budget = budget.share(_SHARE_OF_BUDGET)

    def settle(self, paths: Iterable[tuple[K, Path]]) -> Iterator[tuple[K, bool]]:
        """Whether each path's mover wins, for as many as can be proved.

        The paths take turns, so that a short proof is not kept waiting by a long one.
        """
        queue = list(paths)
        while queue and self._solver.steps + _SLICE <= self._max_steps and not self._budget.has_run_out():
            key, path = queue.pop(0)
            wins = self._solver.mover_wins(path, steps=_SLICE)
            if wins is None:
                queue.append((key, path))
            else:
                yield key, wins

    def hopes(self, path: Path, strokes: list[Stroke]) -> Iterator[list[Stroke]]:
        """Ever fewer of the strokes: down to one that wins, or to none if they all lose."""
        for stroke, opponent_wins in self.settle((stroke, path.after(stroke)) for stroke in strokes):
            strokes = [other for other in strokes if other != stroke] if opponent_wins else [stroke]
            yield strokes
            if not opponent_wins:
                return

    def best(self, path: Path, strokes: list[Stroke]) -> Stroke:
        """A stroke that wins, or else one that is not known to lose, or else the slowest to refute."""
        hopes = self.hopes(path, strokes)
        while len(strokes) > 1 and (fewer := next(hopes, None)):
            strokes = fewer
        return strokes[0]
