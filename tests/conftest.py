import pytest

from devtools import RAISED_LIMITS, Cluster, NatsNode
from devtools.process import check_logs, watched


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Shared, so leave its processes alone: a test that deals faults makes a `Cluster` of its own."""
    directory = tmp_path_factory.mktemp("cluster")
    with Cluster(gateways=2, rooms=2, ai=1, settings=RAISED_LIMITS, directory=directory) as running:
        yield running


@pytest.fixture
def nats_node(tmp_path):
    """An empty NATS server for this test alone."""
    with NatsNode(directory=tmp_path) as node:
        yield node


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Fail the test during which a process logged a traceback, and show the logs of any failure."""
    try:
        outcome = yield
        check_logs(watched)
    except BaseException:
        for process in sorted(watched, key=lambda process: process.name):
            item.add_report_section("call", f"log of {process.name}", process.log_tail())
            if traceback := process.new_traceback():
                item.add_report_section("call", f"traceback in {process.name}", traceback)
        raise
    return outcome
