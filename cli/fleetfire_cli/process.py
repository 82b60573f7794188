"""The life of a server process: alive at once, ready when its services are, and drained on a signal."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

import structlog

from fleetfire.server.broker.interface import Broker, Misconfigured
from fleetfire.server.http.responses import problem
from fleetfire.server.http.server import HttpServer
from fleetfire.server.service import Service
from fleetfire.server.telemetry.ops import serving_ops
from fleetfire.server.telemetry.vitals import reporting_vitals
from fleetfire.settings import Settings
from fleetfire_cli.assembly import make_broker, start_services
from fleetfire_cli.errors import CommandError

log = structlog.get_logger(__name__)

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
# A normal start is quicker than this. Past it, visitors and the log are told what the wait is for.
_PATIENCE_SECONDS = 1
# More than a few hundred moves hold while they are under way, and few enough to scan in a few milliseconds.
_YOUNG_OBJECTS = 20_000

_NO_BROKER = problem(
    503,
    "about:blank",
    "The server is waiting for its broker. Try again in a moment.",
    {"Retry-After": "1", "Connection": "close"},
)


@dataclass
class Process:
    settings: Settings
    make_services: Callable[[Broker], Sequence[Service]]
    ops_listener: socket.socket
    public_listener: socket.socket | None = None
    announce: Callable[[], None] = lambda: log.info("ready")
    # What its services need besides the broker, for the log of a start that takes long.
    awaited: str | None = None
    # Unset, it is the one that the settings name.
    broker: Broker | None = None

    def run(self) -> None:
        """Return after a signal, once everything has stopped."""
        try:
            with runner_for_many_sockets() as runner:
                runner.run(self._live())
        except Misconfigured as error:
            raise CommandError(str(error)) from None

    async def _live(self) -> None:
        signalled = asyncio.Event()
        in_service = False

        def readiness() -> dict[str, bool]:
            able = in_service and broker.connected
            return {_component(service): able and service.ready for service in services}

        def ready() -> bool:
            return all(readiness().values())

        async with AsyncExitStack() as stack:
            _catch_stop_signals(signalled, stack)
            broker = self.broker or make_broker(self.settings)
            services = self.make_services(broker)
            await stack.enter_async_context(reporting_vitals(broker, readiness))
            await stack.enter_async_context(serving_ops(self.ops_listener, ready=ready))
            stack.push_async_callback(broker.close)

            starting = asyncio.create_task(self._start(broker, services, stack))
            stopping = asyncio.create_task(signalled.wait())
            stopping.add_done_callback(lambda _: starting.cancel())
            await asyncio.wait([starting])
            if starting.cancelled():
                return
            starting.result()

            _calm_the_collector()
            in_service = True
            self.announce()
            await stopping
            in_service = False

            log.info("stopping", drain_seconds=self.settings.drain_seconds)
            # A second signal cuts the wait short.
            signalled.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(signalled.wait(), self.settings.drain_seconds)

    async def _start(self, broker: Broker, services: Sequence[Service], stack: AsyncExitStack) -> None:
        apology = asyncio.create_task(self._turn_visitors_away())
        try:
            await broker.connect()
        finally:
            apology.cancel()
            await asyncio.wait([apology])
        notice = asyncio.get_running_loop().call_later(_PATIENCE_SECONDS, self._say_what_is_awaited)
        try:
            await start_services(services, stack)
        finally:
            notice.cancel()

    def _say_what_is_awaited(self) -> None:
        if self.awaited:
            log.info(f"waiting for {self.awaited}")

    async def _turn_visitors_away(self) -> None:
        if self.public_listener is not None:
            await asyncio.sleep(_PATIENCE_SECONDS)
            async with HttpServer(_NO_BROKER, self.public_listener.dup()):
                await asyncio.Future()


def _component(service: Service) -> str:
    """Its label in `fleetfire_ready`: `rooms` for `Rooms`, and `udp` for `UdpBridge`."""
    return type(service).__name__.removesuffix("Bridge").lower()


def _catch_stop_signals(signalled: asyncio.Event, stack: AsyncExitStack) -> None:
    loop = asyncio.get_running_loop()
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda _number, _frame: loop.call_soon_threadsafe(signalled.set))
        # By then the process is on its way out, and one more signal should not spoil its exit status.
        stack.callback(signal.signal, number, signal.SIG_IGN)


def _calm_the_collector() -> None:
    """By default it runs after every 700 new objects, and so would scan each batch of moves several times."""
    gc.collect()
    # What exists by now lasts as long as the process.
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)


def runner_for_many_sockets() -> asyncio.Runner:
    """Except on Windows, it uses uvloop and raises the limit on open files."""
    if sys.platform == "win32":
        return asyncio.Runner()
    import uvloop

    raise_open_file_limit()
    return asyncio.Runner(loop_factory=uvloop.new_event_loop)


def raise_open_file_limit() -> None:
    """Each socket is a file, and the usual soft limit is 1,024."""
    import resource

    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS may report no hard limit, yet refuse anything over 10,240.
    for soft in (hard, 10_240):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
            return
