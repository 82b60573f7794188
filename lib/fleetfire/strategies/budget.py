"""The time that one decision may take."""

import math
from collections.abc import Callable


class Budget:
    """Runs from the moment it is made: `Budget(0.25, time.monotonic)`."""

    def __init__(self, seconds: float, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._deadline = clock() + seconds

    def has_run_out(self) -> bool:
        return self._clock() >= self._deadline


# With this, a move depends on the view and the seed alone, however busy the machine is.
UNLIMITED = Budget(math.inf, lambda: 0.0)
