import gc
import sys
import uuid

import pytest

from devtools import RAISED_LIMITS, Cluster, NatsNode
from devtools.process import check_logs, watched


def pytest_addoption(parser):
    parser.addoption("--no-processes", action="store_true", help="skip each test that would start a process")


def pytest_collection_finish(session):
    def skip_at_a_process(event, _):
        if event == "subprocess.Popen":
            pytest.skip("It starts a process.")

    if session.config.getoption("no_processes"):
        sys.addaudithook(skip_at_a_process)
    # Or each full collection would walk every module and every collected test.
    gc.freeze()


@pytest.fixture(autouse=True, scope="module")
def tidy_heap():
    """A solved game tree takes seconds to collect, which would stall the servers of some later test."""
    yield
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def data_home(tmp_path_factory, monkeypatch):
    """No test's games end up in the developer's data folder, or in another test's."""
    folder = tmp_path_factory.getbasetemp() / "data" / uuid.uuid4().hex
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    return folder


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
