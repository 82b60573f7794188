"""What a room is told about the world: time, chance, the operator's limits, and our own health."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, Self

from fleetfire.clock import Millis, millis
from fleetfire.settings import Settings

# These bound a room's log, far above what a game needs. The first two count for each seat in each round.
MAX_CHATS = 500
MAX_CONNECTS = 500
# A relaxed round is played in many visits, so each move earns both seats this many more connections.
CONNECTS_PER_MOVE = 10
# Past this many events a rematch is refused. A round that has begun is never stopped.
MAX_EVENTS_FOR_REMATCH = 10_000
# A gateway that has been quiet this long is the likely reason that a player went elsewhere, or came late.
DOUBTFUL_MS = 2000
# Long enough for a gateway to reconnect to the broker, since its v1 seats end if it is given up.
GATEWAY_SILENT_MS = 10_000


@dataclass(frozen=True)
class Policy:
    """The operator's settings that a room obeys."""

    idle: Millis
    join: Millis
    relaxed_join: Millis
    lifetime: Millis
    handshake: Millis
    recovery: Millis
    connects_per_minute: int

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(
            idle=millis(settings.room_idle_timeout_seconds),
            join=millis(settings.join_timeout_seconds),
            relaxed_join=millis(settings.relaxed_join_hours * 3600),
            lifetime=millis(settings.room_max_lifetime_minutes * 60),
            handshake=millis(settings.handshake_timeout_seconds),
            recovery=millis(settings.recovery_grace_seconds),
            connects_per_minute=settings.connect_permits_per_minute,
        )


class Contact(NamedTuple):
    """An unbroken stretch of heartbeats."""

    since: Millis
    last: Millis
    # Of a gateway: how long an event may have taken to reach it, and the answering move to come back.
    lag: Millis = 0
    # Of a gateway: when it was last slow to seat someone, or was heard again after missing its heartbeats.
    slow_at: Millis = 0
    # An operator's command asks as a gateway does, but sends no heartbeats and seats nobody.
    beats: bool = True


class Context(NamedTuple):
    now: Millis
    rng: Random
    policy: Policy
    # Since when this replica has had both its broker and some gateway, without a break.
    steady_since: Millis
    gateways: Mapping[str, Contact]

    def quiet_for(self, gateway: str) -> Millis:
        """How long the gateway has said nothing while we were there to hear it."""
        contact = self.gateways.get(gateway)
        return self.now - max(self.steady_since, contact.last if contact else 0)

    def may_have_kept_out(self, since: Millis) -> bool:
        """Whether any gateway has been slow or out of reach since then. A returning player may meet any."""
        return any(
            contact.slow_at > since
            or (self.quiet_for(gateway) > DOUBTFUL_MS and contact.last + GATEWAY_SILENT_MS > since)
            for gateway, contact in self.gateways.items()
            if contact.beats
        )
