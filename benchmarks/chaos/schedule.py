"""The faults that there are."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    NONE = "none"
    SIGTERM = "SIGTERM"
    SIGKILL = "SIGKILL"
    SIGSTOP = "SIGSTOP"
    CUT = "cut"
    ONE_WAY = "one-way"
    SLOW = "slow"
    FULL_STORE = "full-store"
    SKEW = "skew"
    LOST_VOLUME = "lost-volume"
    UPGRADE = "upgrade"
    EMBEDDED_KILL = "embedded-kill"


SIGNALS = (Kind.SIGTERM, Kind.SIGKILL, Kind.SIGSTOP)
PARTITIONS = (Kind.CUT, Kind.ONE_WAY, Kind.SLOW)


class Fault(NamedTuple):
    target: str
    kind: Kind
    # Saves the time of a start, in a run that signals no other process of that kind.
    for_good: bool = False


NO_FAULT = Fault("nothing", Kind.NONE)

_PROCESSES = ("gateway", "rooms", "ai", "nats-leader", "nats-other", "nginx")
_LINKS = (
    *("gateway/nginx", "gateway/nats", "rooms/nats", "ai/nats", "ai/nginx"),
    *("nats-leader/peers", "nats-other/peers", "nats-leader/nats-other"),
)

# Sixty faults, with three or more of each kind.
ROUND = (
    *(Fault(target, kind) for target in _PROCESSES for kind in SIGNALS),
    Fault("everything", Kind.SIGKILL),
    *(Fault(link, kind) for link in _LINKS for kind in PARTITIONS),
    *[Fault("nats", Kind.FULL_STORE)] * 3,
    *(Fault(target, Kind.SKEW) for target in ("gateway", "rooms", "rooms", "ai")),
    *(Fault(target, Kind.LOST_VOLUME) for target in ("nats-leader", "nats-leader", "nats-other")),
    *[Fault("services", Kind.UPGRADE)] * 3,
    *[Fault("serve", Kind.EMBEDDED_KILL)] * 4,
)
