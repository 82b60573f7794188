"""Builds the broker and the services, and starts and stops them in order."""

import asyncio
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import structlog
from pydantic import SecretStr

from fleetfire.server.admin.operations import Operations
from fleetfire.server.broker.interface import Broker
from fleetfire.server.service import Service
from fleetfire.settings import Settings
from fleetfire_cli.network import lan_url, local_url

log = structlog.get_logger(__name__)

# A service that hangs must not keep the others from handing over. Kubernetes allows 30 s in all.
STOP_SECONDS = 15
_READY_POLL_SECONDS = 0.01


def make_broker(settings: Settings) -> Broker:
    """NATS, or else memory. Only `serve` keeps rooms in a folder: see `store_choice`."""
    if not settings.nats:
        from fleetfire.server.broker.embedded import EmbeddedBroker

        return EmbeddedBroker()

    from fleetfire.server.broker.nats import NatsAccess, NatsBroker

    access = NatsAccess(
        user=_reveal(settings.nats_user),
        password=_reveal(settings.nats_password),
        token=_reveal(settings.nats_token),
        credentials_file=settings.nats_credentials_file,
        ca_file=settings.nats_ca_file,
        cert_file=settings.nats_cert_file,
        key_file=settings.nats_key_file,
        tls_first=settings.nats_tls_first,
    )
    return NatsBroker(
        list(settings.nats),
        replicas=settings.stream_replicas,
        access=access,
        prefix=settings.nats_prefix,
        domain=settings.nats_domain,
        max_bytes=settings.store_max_bytes,
    )


def all_services(
    settings: Settings, broker: Broker, listener: socket.socket, console: socket.socket | None = None
) -> list[Service]:
    """Each comes after the one that it relies on: the AI plays through the gateway, which asks rooms."""
    from fleetfire_ai.service import Ai
    from fleetfire_gateway.service import Gateway
    from fleetfire_rooms.service import Rooms

    return [
        Rooms(settings, broker),
        Gateway(settings, broker, listener, lan_url=lan_url(listener)),
        Ai(settings, broker, local_url(listener)),
        *([make_console(settings, broker, console)] if console else []),
    ]


def make_console(settings: Settings, broker: Broker, listener: socket.socket) -> Service:
    from fleetfire_console.service import Console

    return Console(settings, broker, make_operations(settings, broker), listener)


def make_operations(settings: Settings, broker: Broker) -> Operations:
    from fleetfire_cli.lasting import lasting
    from fleetfire_rooms.admin.operations import BrokerOperations

    return BrokerOperations(settings, broker, partial(lasting, settings, broker))


async def start_services(services: Sequence[Service], stack: AsyncExitStack) -> None:
    """Start them in order and wait until all are ready. Closing the stack stops them, last first."""
    for service in services:
        await service.start()
        stack.push_async_callback(_stop, service)
    while not all(service.ready for service in services):
        await asyncio.sleep(_READY_POLL_SECONDS)


@asynccontextmanager
async def local_server(
    settings: Settings | None = None, *, broker: Broker | None = None, console: socket.socket | None = None
) -> AsyncIterator[str]:
    """Run the whole game on this event loop, on a free loopback port, and yield its URL."""
    settings = settings or Settings()
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        broker = broker or make_broker(settings)
        stack.push_async_callback(broker.close)
        await broker.connect()
        await start_services(all_services(settings, broker, listener, console), stack)
        yield local_url(listener)


async def _stop(service: Service) -> None:
    try:
        await asyncio.wait_for(service.stop(), STOP_SECONDS)
    except TimeoutError:
        log.error("service did not stop in time", service=type(service).__name__, seconds=STOP_SECONDS)


def _reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
