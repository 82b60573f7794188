"""One gateway: its parts, and their start and stop."""

import asyncio
import socket

from msgspec import msgpack

from fleetfire.server.admin.survey import Respondent
from fleetfire.server.broker import Broker, Subscription
from fleetfire.server.http.server import HttpServer
from fleetfire.server.rpc.messages import GATEWAY_BEATS, Beat
from fleetfire.server.tasks import Tasks
from fleetfire.settings import Settings
from fleetfire_gateway import balance
from fleetfire_gateway.api.app import create_app
from fleetfire_gateway.api.rooms_api import RoomsApi
from fleetfire_gateway.sockets.registry import SocketRegistry
from fleetfire_gateway.sockets.session import Backend
from fleetfire_gateway.uplink import TICK_SECONDS, Uplink

CLOSE_SOCKETS_SECONDS = 3


class Gateway:
    def __init__(
        self, settings: Settings, broker: Broker, listener: socket.socket, *, lan_url: str | None = None
    ) -> None:
        self._tasks = Tasks()
        self._uplink = uplink = Uplink(broker)
        backend = Backend(settings, uplink.rooms, uplink.feeds, uplink.arrivals, uplink.clock.now)
        self._sockets = SocketRegistry(backend)
        self._respondent = Respondent(broker, "gateway", uplink.rooms.id, self._sockets.sessions)
        app = create_app(settings, RoomsApi(settings, broker, uplink.rooms), lan_url)
        self._server = HttpServer(app, listener, self._sockets.new_socket)
        self._stopping = False
        self._broker = broker
        self._balance = balance.Balance(uplink.rooms.id)
        self._evens_out = settings.balance_sockets
        self._beats: Subscription | None = None

    @property
    def ready(self) -> bool:
        return not self._stopping and self._server.started and self._uplink.rooms.reachable

    async def start(self) -> None:
        await self._uplink.start(self._offered_sockets)
        if self._evens_out:
            self._beats = await self._broker.subscribe(GATEWAY_BEATS, self._hear_gateway)
            self._tasks.repeat(self._even_out, every=balance.ROUND_SECONDS)
        self._tasks.repeat(self._tend_sockets, every=TICK_SECONDS)
        self._server.start()
        await self._respondent.start()

    async def stop(self) -> None:
        self._stopping = True
        # First, so that the players who are about to be sent away do not come straight back here.
        self._server.stop_accepting()
        await self._sockets.close(within=CLOSE_SOCKETS_SECONDS)
        await self._respondent.stop()
        await self._server.stop()
        await self._tasks.cancel()
        if self._beats:
            await self._beats.cancel()
        await self._uplink.stop()

    def _offered_sockets(self) -> int | None:
        return len(self._sockets) if self.ready and not self._sockets.is_full else None

    def _hear_gateway(self, data: bytes) -> None:
        self._balance.hear(msgpack.decode(data, type=Beat), asyncio.get_running_loop().time())

    async def _even_out(self) -> None:
        now = asyncio.get_running_loop().time()
        if self.ready and (count := self._balance.too_many(len(self._sockets), now)):
            self._balance.note_sent(self._sockets.send_away(count, now))

    async def _tend_sockets(self) -> None:
        self._sockets.tell_of_outage(is_on=self._uplink.is_out)
        if self._uplink.is_cut_off:
            self._sockets.have_v2_reconnect("The server cannot reach its rooms just now.")
        elif self._uplink.take_clock_jump():
            # A client learns the time from its WELCOME, and counts down to each deadline by it.
            self._sockets.have_v2_reconnect("The server's clock has been set.")
        self._sockets.tick(asyncio.get_running_loop().time())
