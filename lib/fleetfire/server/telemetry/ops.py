"""The ops port: metrics and health checks, apart from the port that players reach.

It is served on the event loop that does the work, so a process whose loop is stuck fails `/healthz`.
"""

import asyncio
import socket
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from http import HTTPStatus

from prometheus_client import Gauge, disable_created_metrics, generate_latest

from fleetfire.server.telemetry.responder import Reply, answering

_METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_TASKS = Gauge("fleetfire_tasks", "Tasks on this process's event loop.")


def serving_ops(listener: socket.socket, *, ready: Callable[[], bool]) -> AbstractAsyncContextManager[None]:
    # Otherwise each counter and histogram has a `_created` twin, which Prometheus stores as a series.
    disable_created_metrics()  # type: ignore[no-untyped-call]

    def answer(method: str, path: str) -> Reply:
        if method not in ("GET", "HEAD"):
            return Reply(HTTPStatus.METHOD_NOT_ALLOWED, b"Use GET.\n", headers=(("Allow", "GET, HEAD"),))
        match path:
            case "/metrics":
                _TASKS.set(len(asyncio.all_tasks()))
                return Reply(HTTPStatus.OK, generate_latest(), _METRICS_TYPE)
            case "/healthz":
                return Reply(HTTPStatus.OK, b"alive\n")
            case "/readyz" if ready():
                return Reply(HTTPStatus.OK, b"ready\n")
            case "/readyz":
                return Reply(HTTPStatus.SERVICE_UNAVAILABLE, b"not ready\n")
        return Reply(HTTPStatus.NOT_FOUND, b"This is the ops port. It has /metrics, /healthz and /readyz.\n")

    return answering(listener, answer)
