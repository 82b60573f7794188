"""When a room's shots are due.

The times are fixed in advance, and a shot is timed from when it was due. So a stall counts against every
shot that it held up, not only the one that was under way.
"""

import math
from collections.abc import Iterator


class Schedule:
    def __init__(self, interval: float, phase: float, *, against_ai: bool) -> None:
        """`phase`, from 0 to 1, keeps the rooms from firing as one."""
        # The AI fires every other shot.
        self._interval = interval * (2 if against_ai else 1)
        self._offset = phase * self._interval
        # Flat out there are no fixed times, and the AI takes as long as it likes.
        self._is_fixed = interval > 0 and not against_ai
        self._next: float | None = None

    def take(self, now: float) -> float:
        """The time of the next shot, for a seat whose turn has just come."""
        due = now + self._offset if self._next is None else self._next
        if not self._is_fixed:
            due = max(due, now)
        self._next = due + self._interval
        return due

    def begin(self, now: float) -> None:
        """Forgive what the ramp has left undone."""
        if self._next is None:
            self._next = now + self._offset
        elif self._is_fixed and self._next < now:
            self._next += math.ceil((now - self._next) / self._interval) * self._interval

    def untaken(self, before: float) -> Iterator[float]:
        if self._is_fixed and self._next is not None:
            for index in range(math.ceil((before - self._next) / self._interval)):
                yield self._next + index * self._interval
