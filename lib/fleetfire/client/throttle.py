"""Keeping within the message budget that WELCOME grants."""

from fleetfire.protocol.frames import Limits

# Frames of the burst that we leave unused: HELLO took one, and the network may bunch up others.
_RESERVE = 2


class Throttle:
    """A token bucket that mirrors the gateway's."""

    def __init__(self, limits: Limits, now: float) -> None:
        self._rate = limits.messages_per_second
        self._most = max(limits.message_burst - _RESERVE, 1)
        self._tokens: float = self._most
        self._at = now

    def wait(self, now: float) -> float:
        """Seconds until a frame may be sent."""
        self._refill(now)
        return max(1 - self._tokens, 0) / self._rate

    def spend(self, now: float) -> None:
        self._refill(now)
        self._tokens -= 1

    def hold(self, now: float, seconds: float | None) -> None:
        """The server found the budget spent, whatever we had counted."""
        self._tokens = 1 - seconds * self._rate if seconds else 0
        self._at = now

    def _refill(self, now: float) -> None:
        self._tokens = min(self._tokens + (now - self._at) * self._rate, self._most)
        self._at = now
