"""Wall time that stands still until a test lets it run, so that no deadline overtakes its set-up."""

import time


class HeldClock:
    """Takes the place of the `time` module in `fleetfire.clock`."""

    def __init__(self):
        self._held_at = time.time_ns()
        self._behind = 0

    def time_ns(self):
        return self._held_at or time.time_ns() - self._behind

    def run(self):
        self._behind, self._held_at = time.time_ns() - self._held_at, None

    def hold(self):
        self._held_at = self.time_ns()

    def skip(self, millis):
        self._held_at += millis * 1_000_000
