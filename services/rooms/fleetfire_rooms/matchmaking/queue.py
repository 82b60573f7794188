"""Who waits for a quick match at one game. Players go by the hashes of their tokens."""

from typing import Self

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from fleetfire.clock import MINUTE_MS, Millis
from fleetfire.server.broker import StreamSpec
from fleetfire_rooms.storage.records import TooNew

QUEUE_VERSION = 1
# Nobody waits for longer than a room lives.
MATCHES = StreamSpec("matches", latest_only=True, max_age_seconds=3600)

# How many requests are remembered, and for how long. A gateway retries one for a few seconds only.
REMEMBERED = 200
REMEMBERED_MS = MINUTE_MS


class Pairing(Struct, frozen=True, array_like=True):
    host: str
    at: Millis


class MatchQueue(Struct, frozen=True):
    version: int = QUEUE_VERSION
    # It stays until it has a guest or is found gone, so a guest's request that fails cannot strand it.
    waiting: Pairing | None = None
    # The host that each recent request was sent to, which may be itself. A retry finds its seat by this.
    recent: dict[str, Pairing] = {}

    def is_waiting(self, host: str) -> bool:
        return self.waiting is not None and self.waiting.host == host

    def without(self, host: str) -> Self:
        return replace(self, waiting=None) if self.is_waiting(host) else self

    def with_newcomer(self, newcomer: str, now: Millis) -> "MatchQueue":
        waiting = self.waiting or Pairing(newcomer, now)
        kept = [(player, sent) for player, sent in self.recent.items() if now - sent.at < REMEMBERED_MS]
        recent = dict(kept[1 - REMEMBERED :]) | {newcomer: Pairing(waiting.host, now)}
        return MatchQueue(QUEUE_VERSION, waiting, recent)


class _Versioned(Struct):
    version: int


def decode_queue(data: bytes) -> MatchQueue:
    """One that is damaged counts as empty, and the next request writes over it."""
    try:
        # The version first, because a later one may have any shape.
        version = json.decode(data, type=_Versioned).version
        if version > QUEUE_VERSION:
            raise TooNew(f"queue version {version}")
        return json.decode(data, type=MatchQueue)
    except (DecodeError, UnicodeDecodeError):
        return MatchQueue()
