"""The ops port: metrics and health checks, apart from the port that players reach.

It is served on the event loop that does the work, so a process whose loop is stuck fails `/healthz`.
"""

import asyncio
import socket
from collections.abc import Callable

from prometheus_client import Gauge, disable_created_metrics, generate_latest
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from fleetfire.server.http.server import HttpServer

# Probes and scrapes send their request at once. A connection that dawdles is dropped.
IDLE_SECONDS = 10
# Far more than probes and scrapers open, and too few to use up the process's files.
MAX_CONNECTIONS = 256

_HEADERS = {"Cache-Control": "no-store", "Connection": "close"}
_METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_TASKS = Gauge("fleetfire_tasks", "Tasks on this process's event loop.")


def serving_ops(listener: socket.socket, *, ready: Callable[[], bool]) -> HttpServer:
    # Otherwise each counter and histogram has a `_created` twin, which Prometheus stores as a series.
    disable_created_metrics()  # type: ignore[no-untyped-call]

    async def answer(request: Request) -> Response:
        match request.path_params["path"]:
            case "metrics":
                _TASKS.set(len(asyncio.all_tasks()))
                return Response(generate_latest(), 200, _HEADERS, _METRICS_TYPE)
            case "healthz":
                status, text = 200, "alive"
            case "readyz":
                status, text = (200, "ready") if ready() else (503, "not ready")
            case _:
                status, text = 404, "This is the ops port. It has /metrics, /healthz and /readyz."
        return PlainTextResponse(text + "\n", status, _HEADERS)

    app = Starlette(routes=[Route("/{path:path}", answer)])
    return HttpServer(app, listener, idle_seconds=IDLE_SECONDS, max_connections=MAX_CONNECTIONS)
