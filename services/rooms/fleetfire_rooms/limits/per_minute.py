"""Limits on how often a client may ask."""

from fleetfire.clock import MINUTE_MS, Clock
from fleetfire.server.broker import Broker, Full, StreamSpec
from fleetfire.server.refusal import Refusal
from fleetfire.server.telemetry.refusals import Limit
from fleetfire_rooms.limits.entries import time_in

# Ample for a request to get from its permit to its seat.
JUST_NOW_MS = 500


class JustSpent(Refusal):
    """The last permit went a moment ago."""


class SlidingMinute:
    """So many requests for each client in any minute. Each leaves an entry that lasts a minute."""

    def __init__(self, broker: Broker, name: Limit, permits: int, clock: Clock, what: str) -> None:
        self.stream = broker.stream(StreamSpec(name, max_per_key=permits, max_age_seconds=60))
        self._clock = clock
        self._name = name
        self._what = what

    async def spend(self, client: str | None) -> None:
        if client is None:
            return
        try:
            await self.stream.append(client, str(self._clock()).encode())
        except Full:
            oldest, newest = await self.stream.first(client), await self.stream.last(client)
            wait = time_in(oldest) + MINUTE_MS - self._clock() if oldest else 0
            detail = f"Too many {self._what} from your address in the last minute. Try again shortly."
            kind = JustSpent if newest and self._clock() - time_in(newest) < JUST_NOW_MS else Refusal
            raise kind("rate-limited", detail, min(max(wait, 1000), MINUTE_MS), limit=self._name) from None
