"""Metrics for what happens with every move.

The library's own take a lock and three calls for each change. These belong to the event loop's thread,
which also answers Prometheus.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from prometheus_client import REGISTRY
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from fleetfire.server.telemetry.buckets import LATENCY_BUCKETS


@dataclass(slots=True)
class Tally:
    count: int = 0


class Tallies(Collector):
    """A counter."""

    def __init__(self, name: str, meaning: str, labels: Sequence[str]) -> None:
        self._name, self._meaning, self._labels = name, meaning, labels
        self._series: dict[tuple[str, ...], Tally] = {}
        REGISTRY.register(self)

    def labels(self, *values: str) -> Tally:
        return self._series.setdefault(values, Tally())

    def collect(self) -> Iterator[Metric]:
        family = CounterMetricFamily(self._name, self._meaning, labels=self._labels)
        for values, tally in self._series.items():
            family.add_metric(values, tally.count)
        yield family


class Latencies(Collector):
    """A histogram."""

    def __init__(self, name: str, meaning: str) -> None:
        self._name, self._meaning = name, meaning
        self._counts = [0] * (len(LATENCY_BUCKETS) + 1)
        self._seconds = 0.0
        REGISTRY.register(self)

    def observe(self, seconds: float, times: int = 1) -> None:
        self._counts[bisect_left(LATENCY_BUCKETS, seconds)] += times
        self._seconds += seconds * times

    def collect(self) -> Iterator[Metric]:
        edges = map(floatToGoString, (*LATENCY_BUCKETS, "inf"))
        buckets = list(zip(edges, accumulate(self._counts), strict=True))
        yield HistogramMetricFamily(self._name, self._meaning, buckets=buckets, sum_value=self._seconds)
