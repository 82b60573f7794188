"""A deployment under load, and what its processes did in the measured window."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from prometheus_client.parser import text_string_to_metric_families

from benchmarks.meter import Meter, Reading
from devtools import Cluster, NatsNode, wait_until
from devtools.nats import SHIPPED_VERSION
from fleetfire_cli.load.display import Progress
from fleetfire_cli.load.engine import Load, run
from fleetfire_cli.load.plan import Plan
from fleetfire_cli.load.report import LoadReport

# All else is at its default. Every seat comes from one address, which no crowd of players does.
_RAISED = {"MAX_ROOMS": 10_000, "UNLIMITED_NETWORKS": "127.0.0.0/8"}
_LAG = "fleetfire_event_loop_lag_seconds"

# A sample's name, and its `le` or `generation` if it has one. Other labels are summed over.
Samples = Counter[tuple[str, str]]


def deployment(
    *, gateways: int = 1, rooms: int = 1, ai: int = 0, settings: Mapping[str, object] = _RAISED
) -> Cluster:
    nats = NatsNode(version=SHIPPED_VERSION)
    return Cluster(gateways=gateways, rooms=rooms, ai=ai, nats=nats, settings=settings)


def meter_of(cluster: Cluster) -> Meter:
    return Meter({process.name: process.pid for process in (*cluster.services, *cluster.nats_nodes)})


def play(load: Load) -> LoadReport:
    progress, on_second = Progress(), load.on_second

    def each_second(_: Load) -> None:
        progress.show(load)
        on_second(load)

    load.on_second = each_second
    report = run(load)
    progress.clear()
    if report.interrupted:
        raise KeyboardInterrupt
    return report


@dataclass(frozen=True)
class Snapshot:
    reading: Reading
    metrics: Mapping[str, Samples]
    nats_messages: int


@dataclass(frozen=True)
class Window:
    report: LoadReport
    # Before the first room was opened.
    empty: Reading
    before: Snapshot
    after: Snapshot

    @property
    def used(self) -> Reading:
        return self.after.reading - self.before.reading

    def per_shot(self, amount: float) -> float:
        return amount / self.report.shots if self.report.shots else math.nan

    def cores(self, process: str) -> float:
        return self.used.processes[process].cpu_seconds / self.used.seconds

    def growth(self, process: str) -> int:
        """Of resident memory since the process was empty, at the greater of the window's two ends."""
        return max(
            (end.reading - self.empty).processes[process].resident_bytes for end in (self.before, self.after)
        )

    def increase(self, process: str, metric: str, label: str = "") -> int:
        return self.after.metrics[process][metric, label] - self.before.metrics[process][metric, label]

    def lag_bound(self, process: str, share: float) -> float:
        """Seconds within which the process ran this share of its timers: the edge of a bucket."""
        edges = [edge for name, edge in self.after.metrics[process] if name == f"{_LAG}_bucket"]
        wanted = share * self.increase(process, f"{_LAG}_count")
        return min(float(edge) for edge in edges if self.increase(process, f"{_LAG}_bucket", edge) >= wanted)


def measure(cluster: Cluster, plan: Plan) -> Window:
    meter = meter_of(cluster)
    empty = meter.read()
    pages: list[dict[str, str]] = []
    readings: list[tuple[Reading, int]] = []

    # No seat plays during a hook, so the pages are parsed afterwards. The CPU that they take is left out.
    def scrape() -> None:
        pages.append(
            {each.name: wait_until(each.metrics, ignoring=AssertionError) for each in cluster.services}
        )

    def read() -> None:
        readings.append((meter.read(), wait_until(lambda: cluster.nats_nodes[0].monitor("/varz"))["in_msgs"]))

    def begin(_: Load) -> None:
        scrape()
        read()

    def end(_: Load) -> None:
        read()
        scrape()

    report = play(Load(plan, on_begin=begin, on_end=end))
    before, after = (
        Snapshot(reading, {name: _samples(text) for name, text in page.items()}, messages)
        for page, (reading, messages) in zip(pages, readings, strict=True)
    )
    return Window(report, empty, before, after)


def _samples(text: str) -> Samples:
    samples = Samples()
    for family in text_string_to_metric_families(text):
        for sample in family.samples:
            if math.isfinite(sample.value):
                label = sample.labels.get("le") or sample.labels.get("generation", "")
                samples[sample.name, label] += round(sample.value)
    return samples
