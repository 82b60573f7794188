"""Whether this replica has been able to serve players, and since when."""

from random import Random

from fleetfire.clock import MINUTE_MS, Clock, Millis
from fleetfire_rooms.room.context import Contact, Context, Policy

# Signs of life come at least every second. A longer gap is an outage: a gateway's, the broker's or ours.
GAP_MS = 3000


def _renewed(contact: Contact | None, now: Millis) -> Contact:
    return Contact(contact.since if contact and now - contact.last <= GAP_MS else now, now)


class OutageTracker:
    def __init__(self, policy: Policy, clock: Clock, rng: Random) -> None:
        self.policy = policy
        self._clock = clock
        self._rng = rng
        self._broker: Contact | None = None
        self._any_gateway: Contact | None = None
        self._gateways: dict[str, Contact] = {}

    @property
    def has_broker(self) -> bool:
        return self._broker is not None and self._clock() - self._broker.last <= GAP_MS

    @property
    def is_steady(self) -> bool:
        """Whether players can reach us: there is the broker, and at least one gateway."""
        gateway = self._any_gateway
        return self.has_broker and gateway is not None and self._clock() - gateway.last <= GAP_MS

    @property
    def epoch(self) -> int:
        """Changes after each loss of the broker, which tells gateways that they may have missed pushes."""
        return self._broker.since if self._broker else 0

    def heard_broker(self) -> None:
        now = self._clock()
        self._broker = _renewed(self._broker, now)
        self._gateways = {name: c for name, c in self._gateways.items() if now - c.last < MINUTE_MS}

    def lost_broker(self) -> None:
        self._broker = None

    def heard_gateway(self, gateway: str) -> None:
        now = self._clock()
        self._any_gateway = _renewed(self._any_gateway, now)
        self._gateways[gateway] = _renewed(self._gateways.get(gateway), now)

    def context(self) -> Context:
        now = self._clock()
        broker, gateway = self._broker, self._any_gateway
        steady_since = now
        if broker and gateway and now - broker.last <= GAP_MS and now - gateway.last <= GAP_MS:
            steady_since = max(broker.since, gateway.since)
        return Context(now, self._rng, self.policy, steady_since, self._gateways)
