"""What every bridge has: a client of the server, tasks, readiness, and an orderly stop."""

import socket

import structlog
from starlette.types import ASGIApp

from fleetfire import ClientError, Server
from fleetfire.server.http.server import HttpServer
from fleetfire.server.tasks import Tasks
from fleetfire.settings import Settings

log = structlog.get_logger(__name__)

# As often as Kubernetes asks whether we are ready. The request counts against no limit.
_PROBE_SECONDS = 2


class Bridge:
    """A `Service`. A subclass's name gives its `component` in `fleetfire_ready`: `udp` for `UdpBridge`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.server = Server(str(settings.server))
        # Cancelled when the bridge stops, after `farewell`.
        self.tasks = Tasks()
        self._reachable: bool | None = None
        self._stopping = False

    @property
    def ready(self) -> bool:
        return bool(self._reachable) and not self._stopping

    async def start(self) -> None:
        self.tasks.repeat(self._probe, every=_PROBE_SECONDS)

    async def farewell(self) -> None:
        """Stop taking games, and end those in play. The client and the tasks are still running."""

    async def stop(self) -> None:
        self._stopping = True
        await self.farewell()
        await self.tasks.cancel()
        await self.server.close()

    async def _probe(self) -> None:
        try:
            await self.server.games()
        except ClientError as error:
            if self._reachable is not False:
                log.warning("the server is out of reach", reason=str(error))
            self._reachable = False
        else:
            if self._reachable is False:
                log.info("the server is in reach")
            self._reachable = True


class HttpBridge(Bridge):
    """A bridge that serves an ASGI app, WebSockets included, within the gateway's bounds on requests."""

    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        super().__init__(settings)
        self._listener = listener
        self._http: HttpServer | None = None

    def create_app(self) -> ASGIApp:
        raise NotImplementedError

    @property
    def ready(self) -> bool:
        return super().ready and self._http is not None and self._http.started

    async def start(self) -> None:
        await super().start()
        self._http = HttpServer(self.create_app(), self._listener)
        self._http.start()

    async def farewell(self) -> None:
        if self._http is not None:
            await self._http.stop()
