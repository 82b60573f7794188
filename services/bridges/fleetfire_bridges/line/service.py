"""The `line` bridge: both of the page's modes on one port, and a room for each game."""

import socket
from functools import partial

from starlette.applications import Starlette
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import HTTPConnection
from starlette.routing import WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from fleetfire import Refused
from fleetfire.server.addresses import client_address
from fleetfire.settings import Settings
from fleetfire_bridges.bridge import HttpBridge
from fleetfire_bridges.line.game import PageGame
from fleetfire_bridges.line.http_mode import Pages
from fleetfire_bridges.line.room import SharedRoom
from fleetfire_bridges.line.socket_mode import SocketGame
from fleetfire_bridges.metrics import BridgeMetrics
from fleetfire_bridges.quota import Quota

# An open page holds a socket whether or not anybody plays on it.
SOCKETS_PER_GAME = 10


class LineBridge(HttpBridge):
    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        super().__init__(settings, listener)
        self._metrics = BridgeMetrics("line")
        in_all, per_address = settings.bridge_max_games, settings.bridge_max_games_per_address
        self._games = Quota(in_all, per_address)
        self._sockets = Quota(SOCKETS_PER_GAME * in_all, SOCKETS_PER_GAME * per_address)

    def create_app(self) -> ASGIApp:
        pages = Pages(self._new_game, self._address_of, self._metrics)
        app = Starlette(routes=[WebSocketRoute("/", self._converse), *pages.routes])
        # The page is served from elsewhere, or opened as a file.
        return CORSMiddleware(
            app,
            allow_origins=["*"],
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            allow_private_network=True,
        )

    async def farewell(self) -> None:
        # First, so that a click that awaits an absent server is answered and does not hold up the stop.
        await self.tasks.cancel()
        await super().farewell()

    async def _converse(self, connection: WebSocket) -> None:
        address = self._address_of(connection)
        if not self._sockets.take(address):
            self._metrics.refused.inc()
            await connection.close()
            return
        try:
            await SocketGame(partial(self._new_game, address), self._metrics).hold(connection)
        finally:
            self._sockets.give_back(address)

    def _new_game(self, address: str) -> PageGame:
        return PageGame(partial(self._open_room, address))

    def _open_room(self, address: str) -> SharedRoom:
        if self._stopping or not self._games.take(address):
            self._metrics.refused.inc()
            raise Refused("The bridge cannot take another game now. Try again shortly.")

        def on_left() -> None:
            self._metrics.games.dec()
            self._games.give_back(address)

        self._metrics.games.inc()
        return SharedRoom(self.server, self.settings.bridge_idle_seconds, self.tasks, on_left)

    def _address_of(self, connection: HTTPConnection) -> str:
        peer = connection.client.host if connection.client else ""
        forwarded_for = connection.headers.getlist("X-Forwarded-For")
        return str(client_address(peer, forwarded_for, self.settings.trusted_proxies))
