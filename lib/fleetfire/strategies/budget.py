"""The time that one decision may take."""

import math
from collections.abc import Callable


class TimeBudget:
    """Runs from the moment it is made: `TimeBudget(0.25, time.monotonic)`."""

    def __init__(self, seconds: float, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._deadline = clock() + seconds

    def has_run_out(self) -> bool:
        return self._clock() >= self._deadline

    def share(self, fraction: float) -> "TimeBudget":
        """For one step: so much of the time that is left."""
        return TimeBudget(fraction * (self._deadline - self._clock()), self._clock)


# With this, a move depends on the view and the seed alone, however busy the machine is.
UNLIMITED = TimeBudget(math.inf, lambda: 0.0)
