"""`deployment` is a cluster of processes that a test may stop, kill and freeze. It is mended afterwards."""

import pytest

from devtools import RAISED_LIMITS, Cluster
from tests.system.conftest import logged_errors, serve, serve_twice, servers  # noqa: F401
from tests.wire import Table


@pytest.fixture(scope="module")
def _deployment(tmp_path_factory):
    settings = RAISED_LIMITS | {"RECOVERY_GRACE_SECONDS": 1}
    directory = tmp_path_factory.mktemp("deployment")
    with Cluster(gateways=2, rooms=2, ai=1, settings=settings, directory=directory) as cluster:
        yield cluster


@pytest.fixture
def deployment(_deployment):
    for process in (_deployment.nats, *_deployment.services):
        process.thaw()
        if not process.running:
            process.start(wait=False)
    _deployment.wait_ready()
    return _deployment


@pytest.fixture
async def table(deployment):
    async with Table(*deployment.urls) as table:
        yield table
