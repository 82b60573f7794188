"""What the seats count as they play."""

import math
from collections import Counter
from dataclasses import dataclass, field

import msgspec

# Buckets 1% wide keep a run of any length in a few kilobytes.
_BUCKETS_PER_E = 100
_SHORTEST_SECONDS = 1e-6


class Percentiles(msgspec.Struct, frozen=True, rename="camel"):
    """In milliseconds."""

    count: int
    p50: float
    p90: float
    p99: float
    p999: float
    max: float


class Times:
    def __init__(self) -> None:
        self._buckets: Counter[int] = Counter()
        self._longest = 0.0

    def add(self, seconds: float, count: int = 1) -> None:
        self._buckets[math.ceil(math.log(max(seconds, _SHORTEST_SECONDS)) * _BUCKETS_PER_E)] += count
        if seconds > self._longest:
            self._longest = seconds

    def percentiles(self) -> Percentiles | None:
        if not self._buckets:
            return None
        count = self._buckets.total()
        ranks = (math.ceil(count * per_mille / 1000) for per_mille in (500, 900, 990, 999, 1000))
        return Percentiles(count, *(round(1000 * self._at_rank(rank), 2) for rank in ranks))

    def _at_rank(self, rank: int) -> float:
        for bucket in sorted(self._buckets):
            rank -= self._buckets[bucket]
            if rank <= 0:
                break
        return min(math.exp(bucket / _BUCKETS_PER_E), self._longest)


@dataclass(slots=True)
class Tally:
    # The measured window, by `perf_counter`. A shot is timed if it was due within it.
    begins: float = math.inf
    ends: float = math.inf
    # Shots answered and games played out, the ramp's included.
    shots: int = 0
    games: int = 0
    # Seats that are connected and have caught up.
    sockets: int = 0
    errors: Counter[str] = field(default_factory=Counter)
    from_due: Times = field(default_factory=Times)
    from_sent: Times = field(default_factory=Times)
    ai_turns: Times = field(default_factory=Times)
    # From losing a socket to having caught up on another.
    resumes: Times = field(default_factory=Times)
    # How late the generator's own timers ran.
    lag: Times = field(default_factory=Times)

    def measures(self, moment: float) -> bool:
        return self.begins <= moment < self.ends
