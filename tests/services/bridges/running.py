"""A real server and a real bridge on the test's own event loop."""

from contextlib import AsyncExitStack, asynccontextmanager

from prometheus_client import REGISTRY

from devtools import eventually
from fleetfire_cli.assembly import start_services
from tests.lib.client.playing import settings


@asynccontextmanager
async def bridge_on(kind, listener, url, **changes):
    async with AsyncExitStack() as stack:
        stack.enter_context(listener)
        await start_services([kind(settings(server=url, **changes), listener)], stack)
        yield listener.getsockname()[1]


class Tally:
    """How far the metrics of this process have moved since the test began."""

    def __init__(self):
        self._before = {
            (sample.name, *sorted(sample.labels.items())): sample.value
            for family in REGISTRY.collect()
            for sample in family.samples
        }

    def __call__(self, name, **labels):
        name = f"fleetfire_{name}"
        return REGISTRY.get_sample_value(name, labels) - self._before.get((name, *sorted(labels.items())), 0)

    async def reaches(self, value, name, **labels):
        await eventually(lambda: self(name, **labels) == value, what=f"{name} {labels} to be {value}")
