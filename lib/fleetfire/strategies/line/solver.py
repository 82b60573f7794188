"""Who wins a position of Hold That Line, by searching it to the end."""

from functools import cache

from fleetfire.games.board import Board, Mask
from fleetfire.games.line.path import Path, strokes_from


class _OutOfSteps(Exception):
    pass


class Solver:
    """Remembers each position that it settles, so a search that was cut short resumes where it stopped.

    It lasts for one decision, and holds no more positions than it has taken steps.
    """

    def __init__(self, board: Board) -> None:
        self.steps = 0
        self._limit = 0
        self._area = board.area
        self._strokes = _longest_first(board)
        self._known: dict[tuple[Mask, int, int], bool] = {}

    def mover_wins(self, path: Path, *, steps: int) -> bool | None:
        """For a path with at least one line. None if so many steps do not settle it."""
        self._limit = self.steps + steps
        try:
            return self._wins(path.dots | path.squares << self._area, *path.ends)
        except _OutOfSteps:
            return None

    def _wins(self, taken: Mask, low: int, high: int) -> bool:
        known = self._known.get((taken, low, high))
        if known is None:
            if self.steps >= self._limit:
                raise _OutOfSteps
            self.steps += 1
            known = self._known[taken, low, high] = self._search(taken, low, high)
        return known

    def _search(self, taken: Mask, low: int, high: int) -> bool:
        is_stuck = True
        for start, kept in ((low, high), (high, low)):
            for needs, end in self._strokes[start]:
                if not needs & taken:
                    is_stuck = False
                    ends = (kept, end) if kept < end else (end, kept)
                    if not self._wins(taken | needs, *ends):
                        return True
        return is_stuck


@cache
def _longest_first(board: Board) -> tuple[tuple[tuple[Mask, int], ...], ...]:
    """From each dot: what each stroke takes up, and its end. Long strokes leave the least to search."""
    return tuple(
        tuple(
            (stroke.dots | stroke.squares << board.area, stroke.end)
            for stroke in sorted(strokes_from(board, start), key=lambda stroke: -stroke.dots.bit_count())
        )
        for start in range(board.area)
    )
