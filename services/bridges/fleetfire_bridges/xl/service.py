"""The `xl` bridge, put together."""

import socket

import structlog
from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from fleetfire.server.addresses import parse_ip
from fleetfire.settings import Settings
from fleetfire_bridges.bridge import HttpBridge
from fleetfire_bridges.xl.errors import XlFault
from fleetfire_bridges.xl.games import Games
from fleetfire_bridges.xl.peer_routes import peer_routes
from fleetfire_bridges.xl.user_routes import user_routes
from fleetfire_bridges.xl.wire import HostAndPort

log = structlog.get_logger(__name__)


class XlBridge(HttpBridge):
    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        super().__init__(settings, listener)
        self.games = Games(settings, self.server, _callback(settings, listener))

    def create_app(self) -> ASGIApp:
        app = FastAPI(openapi_url=None, redirect_slashes=False)
        app.include_router(peer_routes(self.games))
        app.include_router(user_routes(self.games, self.settings.public_url or self.server.url))

        @app.get("/health")
        async def health() -> Response:
            if self.ready:
                return JSONResponse({"status": "ok"})
            return _error("The Fleetfire server is out of reach.", 503)

        @app.exception_handler(XlFault)
        async def refuse(_: Request, fault: XlFault) -> Response:
            metrics = self.games.metrics
            (metrics.invalid if fault.status in (400, 404) else metrics.refused).inc()
            return _error(str(fault), fault.status)

        @app.exception_handler(HTTPException)
        async def misrouted(_: Request, error: HTTPException) -> Response:
            return JSONResponse({"error_message": f"{error.detail}."}, error.status_code, error.headers)

        return app

    async def farewell(self) -> None:
        # Games first, which answers the requests that wait on them.
        await self.games.close()
        await super().farewell()


def _error(message: str, status: int) -> Response:
    return JSONResponse({"error_message": message}, status)


def _callback(settings: Settings, listener: socket.socket) -> HostAndPort:
    host, port = listener.getsockname()[:2]
    if settings.xl_advertise is not None:
        host, _, port = settings.xl_advertise.rpartition(":")
    elif parse_ip(host).is_unspecified:
        host = "127.0.0.1"
        log.warning("peers on other computers cannot call back until --advertise names this one")
    return HostAndPort(hostname=host, port=port)
