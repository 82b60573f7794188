"""uvicorn, as a part of a process that handles its own signals."""

import asyncio
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from fleetfire.server.http.bounded import BoundedHttp
from fleetfire.server.http.responses import SECURITY_HEADERS

# Longer than proxies keep an idle upstream connection (60 s), so that they never reuse one we are closing.
IDLE_SECONDS = 75
FINISH_SECONDS = 5
# After a gateway dies, all of its players arrive at once.
BACKLOG = 8192
# For an app that answers its own WebSockets.
MAX_MESSAGE_BYTES = 4096


class HttpServer(uvicorn.Server):
    """WebSockets go to the app too, unless `websocket` makes a protocol to take each one over.

    Stopping closes the listener.
    """

    def __init__(
        self,
        app: ASGIApp,
        listener: socket.socket,
        websocket: Callable[[], asyncio.Protocol] | None = None,
        *,
        idle_seconds: int | None = None,
        max_connections: int | None = None,
    ) -> None:
        http: Any = partial(BoundedHttp, max_connections=max_connections)
        upgrade: Any = (lambda **_: websocket()) if websocket else "websockets-sansio"
        super().__init__(
            uvicorn.Config(
                app,
                http=http,
                ws=upgrade,
                ws_max_size=MAX_MESSAGE_BYTES,
                ws_per_message_deflate=False,
                lifespan="off",
                log_config=None,
                access_log=False,
                proxy_headers=False,
                server_header=False,
                headers=list(SECURITY_HEADERS),
                backlog=BACKLOG,
                timeout_keep_alive=idle_seconds or IDLE_SECONDS,
                timeout_graceful_shutdown=FINISH_SECONDS,
            )
        )
        self._listener = listener

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    async def __aenter__(self) -> None:
        self.start()

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    def start(self) -> None:
        self._serving = asyncio.create_task(self.serve([self._listener]))

    def stop_accepting(self) -> None:
        for server in self.servers if self.started else ():
            server.close()

    async def stop(self) -> None:
        self.should_exit = True
        await self._serving
