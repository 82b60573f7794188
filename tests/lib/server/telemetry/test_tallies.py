from prometheus_client import REGISTRY, CollectorRegistry, Histogram

from fleetfire.server.telemetry.buckets import LATENCY_BUCKETS
from fleetfire.server.telemetry.tallies import Latencies


def test_latencies_report_what_the_librarys_histogram_does():
    ours = Latencies("waits_seconds", "Waits.")
    REGISTRY.unregister(ours)
    theirs = Histogram("waits_seconds", "Waits.", buckets=LATENCY_BUCKETS, registry=CollectorRegistry())
    for seconds in (0, 0.25, 0.375, 1, 15, 16):
        ours.observe(seconds, 2)
        theirs.observe(seconds)
        theirs.observe(seconds)

    def samples(metric):
        (family,) = metric.collect()
        return [sample[:3] for sample in family.samples if not sample.name.endswith("_created")]

    assert samples(ours) == samples(theirs)
