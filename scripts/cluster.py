"""Runs NATS, nginx, two of each service and Prometheus on this computer, until Ctrl-C."""

import argparse
import os
import signal
import socket
import sys
import time
from contextlib import ExitStack

from devtools import Cluster, Nginx, Process, Prometheus
from devtools.programs import MissingProgram

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_SCRAPE_MS = 5000
_WATCH_SECONDS = 0.2


def settings() -> dict[str, str]:
    """The user's own, but for those that hold the cluster together."""
    prefix = "FLEETFIRE_"
    own = {name.removeprefix(prefix): value for name, value in os.environ.items() if name.startswith(prefix)}
    return own | {"HOST": "127.0.0.1", "TRUSTED_PROXIES": "127.0.0.1"}


def require_free(port: int, variable: str) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot listen on port {port}: {error}. Choose another with {variable}=N.")


def run(port: int, prometheus_port: int, signals: list[int]) -> None:
    cluster = Cluster(gateways=2, rooms=2, settings=settings())
    proxy = Nginx(cluster.gateways, port=port, directory=cluster.directory)
    for _ in range(2):
        cluster.add("ai", server=proxy.url)
    prometheus = Prometheus(
        cluster.services, interval_ms=_SCRAPE_MS, port=prometheus_port, directory=cluster.directory
    )
    processes: list[Process] = [proxy, *cluster.services, *cluster.nats_nodes, prometheus]
    for process in processes:
        # Ctrl-C then reaches this script alone, which stops NATS last.
        process.own_session = True

    print(f"Starting. Logs are in {cluster.directory}", flush=True)
    with ExitStack() as stack:
        for part in (prometheus, proxy, cluster):
            stack.enter_context(part)
        print(
            f"Fleetfire is ready at {proxy.url}",
            f"Prometheus is at {prometheus.url}",
            f"List its rooms with: .venv/bin/fleetfire admin list --nats {cluster.nats_urls[0]}",
            *(f"  {process.name:<11} pid {process.pid}" for process in processes),
            "Kill a replica, and games go on. Ctrl-C stops all of it.",
            sep="\n",
            flush=True,
        )
        watch(processes, signals)


def watch(processes: list[Process], signals: list[int]) -> None:
    running = list(processes)
    while not signals:
        time.sleep(_WATCH_SECONDS)
        for process in [process for process in running if not process.running]:
            running.remove(process)
            print(f"{process.name} has ended. Its log is {process.log_path}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8080, help="the players' port; 0 takes a free one")
    parser.add_argument("--prometheus-port", type=int, default=0, help="by default, a free one")
    options = parser.parse_args()
    require_free(options.port, "PORT")
    require_free(options.prometheus_port, "PROMETHEUS_PORT")

    # Noted and not raised, so that no signal can land between a process's start and our knowing of it.
    signals: list[int] = []
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda received, _frame: signals.append(received))
    try:
        run(options.port, options.prometheus_port, signals)
    except (AssertionError, MissingProgram) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
