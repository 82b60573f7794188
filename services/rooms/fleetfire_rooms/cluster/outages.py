"""Whether this replica has been able to serve players, and since when."""

from random import Random
from typing import NamedTuple

from fleetfire.clock import MINUTE_MS, Clock, Millis
from fleetfire_rooms.room.context import DOUBTFUL_MS, Contact, Context, Policy

# Signs of life come at least every second. A longer gap is an outage: a gateway's, the broker's or ours.
GAP_MS = 3000
# A beat waits up to half a second to be answered. A round trip that takes longer than this was slowed.
SLOW_MS = 1500


def _is_fresh(contact: Contact, now: Millis) -> bool:
    """A clock that jumps, either way, counts as an outage too."""
    return abs(now - contact.last) <= GAP_MS


def _renewed(contact: Contact | None, now: Millis) -> Contact:
    return Contact(contact.since, now) if contact and _is_fresh(contact, now) else Contact(now, now)


class _Link(NamedTuple):
    """What a gateway's beats show of the way there and back."""

    # The time of our last beat that it had heard.
    heard: Millis
    # The slowest round trip of late, and when it was seen.
    slowest: Millis = 0
    slowest_at: Millis = 0


def _lag_of(link: _Link | None, now: Millis) -> Millis:
    return max(now - link.heard, link.slowest) if link else 0


class OutageTracker:
    def __init__(self, policy: Policy, clock: Clock, rng: Random) -> None:
        self.policy = policy
        self._clock = clock
        self._rng = rng
        self._broker: Contact | None = None
        self._any_gateway: Contact | None = None
        self._gateways: dict[str, Contact] = {}
        self._links: dict[str, _Link] = {}

    @property
    def has_broker(self) -> bool:
        return self._broker is not None and _is_fresh(self._broker, self._clock())

    @property
    def is_steady(self) -> bool:
        """Whether players can reach us: there is the broker, and at least one gateway."""
        gateway = self._any_gateway
        return self.has_broker and gateway is not None and _is_fresh(gateway, self._clock())

    @property
    def epoch(self) -> int:
        """Changes after each loss of the broker, which tells gateways that they may have missed pushes."""
        return self._broker.since if self._broker else 0

    def heard_broker(self) -> None:
        now = self._clock()
        self._broker = _renewed(self._broker, now)
        self._gateways = {name: c for name, c in self._gateways.items() if abs(now - c.last) < MINUTE_MS}
        self._links = {name: link for name, link in self._links.items() if name in self._gateways}

    def lost_broker(self) -> None:
        self._broker = None

    def heard_gateway(self, gateway: str) -> Contact:
        now, before = self._clock(), self._gateways.get(gateway)
        self._any_gateway = _renewed(self._any_gateway, now)
        since, lag = _renewed(before, now).since, _lag_of(self._links.get(gateway), now)
        if before is None:
            contact = Contact(since, now, lag, beats=False)
        else:
            slow_at = now if now - before.last > DOUBTFUL_MS else min(before.slow_at, now)
            contact = Contact(since, now, lag, slow_at, before.beats)
        self._gateways[gateway] = contact
        return contact

    def heard_beat(self, gateway: str, has_heard: Millis | None, *, is_slow: bool = False) -> None:
        """`has_heard` is the time of our last beat that had reached it, or 0 for none."""
        contact = self.heard_gateway(gateway)
        if has_heard is not None:
            self._links[gateway] = self._link_after(self._links.get(gateway), contact, has_heard)
        lag = _lag_of(self._links.get(gateway), contact.last)
        slow_at = contact.last if is_slow else contact.slow_at
        self._gateways[gateway] = contact._replace(lag=lag, slow_at=slow_at, beats=True)

    def _link_after(self, link: _Link | None, contact: Contact, heard: Millis) -> _Link:
        """A link that has been slow held up a player's events, so it counts as slow for another minute."""
        now, unbroken_since = contact.last, max(contact.since, self.epoch)
        # A gateway forgets a replica that it has not heard for a while.
        heard = heard or (link.heard if link else 0)
        if link is None or not max(now - MINUTE_MS, unbroken_since) <= link.slowest_at <= now:
            link = _Link(heard)
        # What spans an outage is no round trip, and an outage has its own remedy.
        if heard >= unbroken_since and now - heard >= max(link.slowest, SLOW_MS):
            return _Link(heard, now - heard, now)
        return link._replace(heard=heard)

    def context(self) -> Context:
        now = self._clock()
        broker, gateway = self._broker, self._any_gateway
        steady_since = now
        if broker and gateway and _is_fresh(broker, now) and _is_fresh(gateway, now):
            steady_since = max(broker.since, gateway.since)
        return Context(now, self._rng, self.policy, steady_since, self._gateways)
