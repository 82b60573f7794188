"""How any service says no to a request."""

from typing import Literal

from fleetfire.clock import Millis
from fleetfire.server.telemetry.refusals import Limit

Reason = Literal[
    "bad-request",
    "not-now",
    "bad-token",
    "no-such-room",
    "no-host-yet",
    "seat-taken",
    "withdrawn",
    "replaced",
    "room-cap",
    "rate-limited",
    "overloaded",
    "unavailable",
    "internal-error",
]


class Refusal(Exception):
    """A request that was turned down. `detail` is a sentence for the player."""

    def __init__(
        self, reason: Reason, detail: str, retry_after_ms: Millis | None = None, *, limit: Limit | None = None
    ) -> None:
        super().__init__(detail)
        self.limit = limit
        self.reason = reason
        self.detail = detail
        self.retry_after_ms = retry_after_ms
