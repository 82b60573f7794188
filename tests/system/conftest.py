"""`table` plays on the shared cluster. `serve` and `serve_twice` start servers with a test's own settings."""

import logging
import traceback
from contextlib import AsyncExitStack

import pytest
from structlog.testing import capture_logs

from devtools import RAISED_LIMITS
from fleetfire.settings import Settings, variables_in_use
from fleetfire_cli.assembly import local_server
from tests.wire import Table

# Without the grace, a server that has just started would hold every deadline back.
_BASE_SETTINGS = {name.lower(): value for name, value in RAISED_LIMITS.items()} | {
    "recovery_grace_seconds": 0
}


@pytest.fixture
async def table(cluster):
    async with Table(*cluster.urls) as table:
        yield table


@pytest.fixture
def logged_errors():
    """What this process logs as an error or with a traceback. Any left in the list fail the test."""
    errors = []
    handler = logging.Handler()
    handler.addFilter(lambda record: record.levelno >= logging.ERROR or bool(record.exc_info))
    handler.emit = errors.append

    def note(_logger, method, entry):
        if method in ("error", "exception", "critical") or entry.get("exc_info"):
            errors.append((entry, traceback.format_exc()))
        return entry

    logging.root.addHandler(handler)
    with capture_logs(processors=[note]):
        yield errors
    logging.root.removeHandler(handler)
    assert errors == []


@pytest.fixture
async def servers(logged_errors, monkeypatch):
    """The servers that run in this process. Closing it stops them."""
    for name in variables_in_use().values():
        monkeypatch.delenv(name)
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def serve(servers):
    async def start(replicas=1, **changes):
        settings = Settings(**_BASE_SETTINGS | changes)
        urls = [await servers.enter_async_context(local_server(settings)) for _ in range(replicas)]
        return await tables.enter_async_context(Table(*urls))

    async with AsyncExitStack() as tables:
        yield start


@pytest.fixture
def serve_twice(nats_node, serve):
    """Two gateways and two rooms replicas, which share nothing but a NATS server."""
    return lambda **changes: serve(replicas=2, nats=nats_node.url, **changes)
