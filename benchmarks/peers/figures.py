"""From what was measured to the figures that are reported."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from benchmarks.meter import Reading

# The legs that every leg is compared with.
YARDSTICKS = ("relay", "boardgame", "boardgame-pg")


@dataclass(frozen=True)
class Turn:
    """One leg's share of one repeat."""

    used: Reading
    latencies: Sequence[float]

    @property
    def shots(self) -> int:
        return len(self.latencies)

    @property
    def cpu_us_per_shot(self) -> float:
        return self.used.cpu_seconds / self.shots * 1e6

    @property
    def cpu_us_per_shot_by_process(self) -> dict[str, float]:
        return {name: usage.cpu_seconds / self.shots * 1e6 for name, usage in self.used.processes.items()}

    @property
    def shots_per_second(self) -> float:
        return self.shots / self.used.seconds


@dataclass(frozen=True)
class Spread:
    median: float
    least: float
    most: float

    @classmethod
    def of(cls, values: Iterable[float]) -> "Spread":
        ordered = sorted(values)
        return cls(median(ordered), ordered[0], ordered[-1])


@dataclass(frozen=True)
class Figures:
    shots: int
    cpu_us_per_shot: Spread
    cpu_us_per_shot_by_process: Mapping[str, float]
    # Its CPU as a multiple of each yardstick's that ran.
    times: Mapping[str, Spread]
    shots_per_second: Spread
    # Well under one for each process, the players or the machine set the pace.
    cores_busy: float
    latency_ms: Mapping[str, float]
    # Empty if memory was not measured.
    kb_per_socket_by_process: Mapping[str, float]


def percentile(ordered: Sequence[float], percent: int) -> float:
    """By nearest rank, so it is a value that was seen."""
    return ordered[math.ceil(len(ordered) * percent / 100) - 1]


def kb_per_socket(growth: Reading, sockets: int) -> dict[str, float]:
    return {name: usage.resident_bytes / sockets / 1000 for name, usage in growth.processes.items()}


def summarise(
    turns: Sequence[Turn], legs: Mapping[str, Sequence[Turn]], memory: Mapping[str, float]
) -> Figures:
    latencies = sorted(latency for turn in turns for latency in turn.latencies)
    return Figures(
        shots=len(latencies),
        cpu_us_per_shot=Spread.of(turn.cpu_us_per_shot for turn in turns),
        cpu_us_per_shot_by_process={
            name: median(turn.cpu_us_per_shot_by_process[name] for turn in turns)
            for name in turns[0].used.processes
        },
        times={name: _ratio(turns, legs[name]) for name in YARDSTICKS if name in legs},
        shots_per_second=Spread.of(turn.shots_per_second for turn in turns),
        cores_busy=median(turn.used.cpu_seconds / turn.used.seconds for turn in turns),
        latency_ms={f"p{percent}": percentile(latencies, percent) * 1000 for percent in (50, 90, 99)},
        kb_per_socket_by_process=memory,
    )


def _ratio(turns: Sequence[Turn], yardstick: Sequence[Turn]) -> Spread:
    """Within each repeat, since a machine's speed drifts."""
    pairs = zip(turns, yardstick, strict=True)
    return Spread.of(ours.cpu_us_per_shot / its.cpu_us_per_shot for ours, its in pairs)
