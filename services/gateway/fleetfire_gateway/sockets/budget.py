"""A participant's message budget: rooms grants it, and the gateway meters it so that floods stop here."""

import math

from fleetfire.clock import Millis


class MessageBudget:
    def __init__(self, per_second: float, burst: int, now: float) -> None:
        self._per_second = per_second
        self._burst = burst
        self._spent = 0.0
        self._at = now

    def grant(self, per_second: float, burst: int) -> None:
        self._per_second = per_second
        self._burst = burst

    def spend(self, now: float) -> Millis | None:
        """None if the message may pass, or else how long until one may."""
        self._spent = max(0.0, self._spent - (now - self._at) * self._per_second)
        self._at = now
        excess = self._spent + 1 - self._burst
        if excess > 0:
            return math.ceil(1000 * excess / self._per_second)
        self._spent += 1
        return None
