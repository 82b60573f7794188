"""Wall time, in the unit that events and records use."""

import time
from collections.abc import Callable

# Since the epoch, or as a duration.
Millis = int
Clock = Callable[[], Millis]

MINUTE_MS = 60_000


def now() -> Millis:
    return time.time_ns() // 1_000_000


def millis(seconds: float) -> Millis:
    return round(seconds * 1000)
