"""What every process reports of itself, whichever services it runs."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager
from importlib.metadata import version
from time import perf_counter

from prometheus_client import REGISTRY, Histogram
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, InfoMetricFamily, Metric
from prometheus_client.registry import Collector

from fleetfire.server.broker import Broker
from fleetfire.server.tasks import Tasks
from fleetfire.server.telemetry.buckets import LATENCY_BUCKETS

# No stall that a player could notice fits between two samples.
_LAG_SAMPLE_SECONDS = 0.1

_LAG = Histogram(
    "fleetfire_event_loop_lag_seconds", "How late the event loop ran a timer.", buckets=LATENCY_BUCKETS
)

Readiness = Callable[[], Mapping[str, bool]]


class _Vitals(Collector):
    def __init__(self, broker: Broker, readiness: Readiness) -> None:
        self._broker = broker
        self._readiness = readiness
        self._build = {"version": version("fleetfire")}

    def collect(self) -> Iterator[Metric]:
        yield InfoMetricFamily("fleetfire_build", "The release that this process runs.", self._build)
        yield GaugeMetricFamily(
            "fleetfire_broker_connected", "1 while connected to the broker.", self._broker.connected
        )
        yield CounterMetricFamily(
            "fleetfire_broker_reconnects", "Times that the broker was found again.", self._broker.generation
        )
        # Not `service`: the Prometheus Operator gives every target a label of that name.
        ready = GaugeMetricFamily("fleetfire_ready", "1 while it can do its job.", labels=["component"])
        for component, is_ready in self._readiness().items():
            ready.add_metric([component], is_ready)
        yield ready


@asynccontextmanager
async def reporting_vitals(broker: Broker, readiness: Readiness) -> AsyncIterator[None]:
    """`readiness` says, for each service in the process, whether it is ready."""
    vitals, tasks = _Vitals(broker, readiness), Tasks()
    REGISTRY.register(vitals)
    tasks.spawn(_sample_lag())
    try:
        yield
    finally:
        REGISTRY.unregister(vitals)
        await tasks.cancel()


async def _sample_lag() -> None:
    while True:
        due = perf_counter() + _LAG_SAMPLE_SECONDS
        await asyncio.sleep(_LAG_SAMPLE_SECONDS)
        _LAG.observe(max(perf_counter() - due, 0))
