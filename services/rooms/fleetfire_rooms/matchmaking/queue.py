"""Who waits for a quick match at one game. Players go by the hashes of their tokens."""

from collections.abc import Sequence

from msgspec import Struct

from fleetfire.clock import MINUTE_MS, Millis

QUEUE_VERSION = 2

# How many requests are remembered, and for how long. A gateway retries one for a few seconds only.
REMEMBERED = 200
REMEMBERED_MS = MINUTE_MS


class Pairing(Struct, frozen=True, array_like=True, omit_defaults=True):
    host: str
    at: Millis
    # Of a waiting host: the hash of the name that its browser or program gave itself.
    client: str | None = None


class MatchQueue(Struct, frozen=True):
    version: int = 1
    # It stays until it has a guest or is found gone, so a guest's request that fails cannot strand it.
    waiting: Pairing | None = None
    # The host that each recent request was sent to, which may be itself. A retry finds its seat by this.
    recent: dict[str, Pairing] = {}
    # Further hosts. They share a client with the first, or they would have been paired with it.
    behind: tuple[Pairing, ...] = ()

    @property
    def hosts(self) -> tuple[Pairing, ...]:
        return (self.waiting, *self.behind) if self.waiting else ()

    def place_of(self, host: str) -> Pairing | None:
        return next((place for place in self.hosts if place.host == host), None)

    def host_for(self, client: str | None) -> Pairing | None:
        return next((place for place in self.hosts if client is None or place.client != client), None)

    def without(self, host: str) -> "MatchQueue":
        return _queue_of([place for place in self.hosts if place.host != host], self.recent)

    def with_newcomer(
        self, newcomer: str, now: Millis, client: str | None = None, *, in_front: bool = False
    ) -> "MatchQueue":
        hosts, place = self.hosts, self.place_of(newcomer) or self.host_for(client)
        if place is None:
            place = Pairing(newcomer, now, client)
            hosts = (place, *hosts) if in_front else (*hosts, place)
        kept = [(player, sent) for player, sent in self.recent.items() if now - sent.at < REMEMBERED_MS]
        return _queue_of(hosts, dict(kept[1 - REMEMBERED :]) | {newcomer: Pairing(place.host, now)})


def _queue_of(hosts: Sequence[Pairing], recent: dict[str, Pairing]) -> MatchQueue:
    """In version 1 whenever that can hold it, so that a replica of release 0.1 can go on from it."""
    version = QUEUE_VERSION if len(hosts) > 1 else 1
    return MatchQueue(version, hosts[0] if hosts else None, recent, tuple(hosts[1:]))
