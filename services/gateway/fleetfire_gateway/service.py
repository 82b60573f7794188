"""One gateway: its parts, and their start and stop."""

import asyncio
import socket

from msgspec import msgpack

from fleetfire.broker import Broker
from fleetfire.link.caller import Caller
from fleetfire.link.messages import BEAT_SECONDS, GATEWAY_BEATS, Beat
from fleetfire.settings import Settings
from fleetfire.tasks import Tasks
from fleetfire_gateway.api.app import create_app
from fleetfire_gateway.api.lobby import Lobby
from fleetfire_gateway.server import HttpServer
from fleetfire_gateway.sockets.feeds import Feeds
from fleetfire_gateway.sockets.session import Backend
from fleetfire_gateway.sockets.switchboard import Switchboard

TICK_SECONDS = 0.25
# A lost push that nothing else brings to light is found within this time.
QUIET_SECONDS = 30
# A pause of our own that is long enough for pushes to have been dropped, or our seats given up.
STALL_SECONDS = 2
# Longer than NATS takes to elect a leader. After that, another gateway may have better luck.
CUT_OFF_SECONDS = 15
FAREWELL_SECONDS = 3


class Gateway:
    def __init__(
        self, settings: Settings, broker: Broker, listener: socket.socket, *, lan_url: str | None = None
    ) -> None:
        self._broker = broker
        self._tasks = Tasks()
        self._rooms = Caller(broker, on_push=lambda push: self._feeds.receive(push))
        self._feeds: Feeds = Feeds(self._rooms, self._tasks)
        self._switchboard = Switchboard(Backend(settings, self._rooms, self._feeds))
        app = create_app(settings, Lobby(settings, broker, self._rooms), lan_url)
        self._server = HttpServer(app, self._switchboard.new_socket, listener)
        self._stopping = False
        self._routes_seen = (0, 0)
        self._ticked_at = self._reachable_at = asyncio.get_running_loop().time()

    @property
    def ready(self) -> bool:
        return not self._stopping and self._server.started and self._rooms.reachable

    async def start(self) -> None:
        await self._rooms.start()
        self._tasks.repeat(self._beat, every=BEAT_SECONDS)
        self._tasks.repeat(self._tick, every=TICK_SECONDS)
        self._server.start()

    async def stop(self) -> None:
        self._stopping = True
        # First, so that the players who are about to be sent away do not come straight back here.
        self._server.stop_accepting()
        await self._switchboard.close(within=FAREWELL_SECONDS)
        await self._server.stop()
        await self._tasks.cancel()
        await self._rooms.stop()

    async def _beat(self) -> None:
        await self._broker.publish(GATEWAY_BEATS, msgpack.encode(Beat(self._rooms.id)))

    async def _tick(self) -> None:
        now = asyncio.get_running_loop().time()
        stalled, self._ticked_at = now - self._ticked_at > STALL_SECONDS, now
        routes = (self._broker.generation, self._rooms.replicas.changes)
        if stalled:
            self._routes_seen, self._reachable_at = (-1, -1), now
        if self._rooms.reachable:
            self._reachable_at = now
            if routes != self._routes_seen:
                self._routes_seen = routes
                self._feeds.sync_all()
        elif now - self._reachable_at > CUT_OFF_SECONDS:
            self._switchboard.send_v2_elsewhere()
        self._feeds.sync_quiet(now, QUIET_SECONDS)
        self._switchboard.tick(now)
