"""The console's start and stop. It does nothing between requests."""

import socket

from fleetfire.server.admin.operations import Operations
from fleetfire.server.broker import Broker
from fleetfire.server.http.server import HttpServer
from fleetfire.settings import Settings
from fleetfire_console.app import create_app

# Far more than operators open, and too few to use up the files of a `serve`.
MAX_CONNECTIONS = 256


class Console:
    def __init__(
        self, settings: Settings, broker: Broker, operations: Operations, listener: socket.socket
    ) -> None:
        self._broker = broker
        self._server = HttpServer(create_app(settings, operations), listener, max_connections=MAX_CONNECTIONS)

    @property
    def ready(self) -> bool:
        """It needs no rooms replica: an operator wants it most when there is none."""
        return self._server.started and not self._server.should_exit and self._broker.connected

    async def start(self) -> None:
        self._server.start()

    async def stop(self) -> None:
        await self._server.stop()
