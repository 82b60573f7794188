"""What each server command listens on, and which services it runs.

Each binds its ports before it imports its services, so that a busy port is reported at once.
"""

import socket
import sys
from collections.abc import Callable
from functools import partial

import structlog

from fleetfire.server.service import Service
from fleetfire.server.telemetry.logs import configure_logging
from fleetfire_cli.assembly import all_services, make_console
from fleetfire_cli.configuration import Configuration
from fleetfire_cli.errors import CommandError
from fleetfire_cli.network import PortBusy, in_container, lan_url, listen, local_url
from fleetfire_cli.process import Process

log = structlog.get_logger(__name__)

# One each, so that the commands run side by side.
OPS_PORTS = {
    "serve": 9464,
    "gateway": 9464,
    "rooms": 9465,
    "ai": 9466,
    "udp": 9467,
    "xl": 9468,
    "line": 9469,
    "console": 9470,
}
# Where the older programs' clients look.
BRIDGE_PORTS = {"udp": 5001, "xl": 8077, "line": 8081}
_NATS_EXAMPLE = "nats://localhost:4222"


def run_everything(config: Configuration) -> None:
    settings = config.settings
    public = _listen(config, "port", settings.port)
    wants_console = settings.admin_token or "console_port" in config.origins
    console = _listen_for_console(config) if wants_console else None
    try:
        ops = _listen_for_ops(config, "serve")
    except PortBusy:
        if settings.ops_port is not None:
            raise
        # Someone who starts a second game has not asked for an ops port, and should not be stopped by one.
        ops = _listen(config, "ops_port", 0)
        print(
            f"Port {OPS_PORTS['serve']} is in use, so metrics and health checks are on port "
            f"{ops.getsockname()[1]}. Choose their port with --ops-port.",
            file=sys.stderr,
        )

    from fleetfire_cli.store_choice import open_store

    store = open_store(config)

    def announce() -> None:
        print(_welcome(public, settings.public_url), _what_is_kept(store.place), sep="\n", flush=True)
        if console:
            print(f"The console is at {local_url(console)}", flush=True)

    _begin_logging(config, "serve", ops, public, store=store.place)
    if store.warning:
        log.warning(store.warning)
    services = partial(all_services, settings, listener=public, console=console)
    Process(settings, services, ops, public, announce, broker=store.broker).run()


def run_gateway(config: Configuration) -> None:
    settings = config.settings
    config.require("nats", _NATS_EXAMPLE)
    public = _listen(config, "port", settings.port)
    ops = _listen_for_ops(config, "gateway")
    _begin_logging(config, "gateway", ops, public)

    from fleetfire_gateway.service import Gateway

    awaited = "a rooms replica on the same NATS"
    Process(settings, lambda broker: [Gateway(settings, broker, public)], ops, public, awaited=awaited).run()


def run_rooms(config: Configuration) -> None:
    settings = config.settings
    config.require("nats", _NATS_EXAMPLE)
    ops = _listen_for_ops(config, "rooms")
    _begin_logging(config, "rooms", ops)

    from fleetfire_rooms.service import Rooms

    Process(settings, lambda broker: [Rooms(settings, broker)], ops).run()


def run_ai(config: Configuration) -> None:
    settings = config.settings
    config.require("nats", _NATS_EXAMPLE)
    config.require("server", "http://localhost:8080")
    ops = _listen_for_ops(config, "ai")
    _begin_logging(config, "ai", ops)

    from fleetfire_ai.service import Ai

    Process(settings, lambda broker: [Ai(settings, broker, str(settings.server))], ops).run()


def run_console(config: Configuration) -> None:
    settings = config.settings
    config.require("nats", _NATS_EXAMPLE)
    listener = _listen_for_console(config)
    ops = _listen_for_ops(config, "console")
    _begin_logging(config, "console", ops, listener)
    Process(settings, lambda broker: [make_console(settings, broker, listener)], ops, listener).run()


def run_bridge(config: Configuration, name: str, make_bridge: Callable[[socket.socket], Service]) -> None:
    config.require("server", "http://localhost:8080")
    port = config.settings.port if "port" in config.origins else BRIDGE_PORTS[name]
    public = _listen(config, "port", port, datagrams=name == "udp")
    ops = _listen_for_ops(config, name)
    _begin_logging(config, f"bridge {name}", ops, public)

    # A bridge is a client. It may share its environment with the services, and still leaves NATS alone.
    settings = config.settings.model_copy(update={"nats": ()})
    Process(settings, lambda _: [make_bridge(public)], ops, awaited=f"the server at {settings.server}").run()


def _listen(config: Configuration, field: str, port: int, *, datagrams: bool = False) -> socket.socket:
    host, host_name, port_name = config.settings.host, config.spelling("host"), config.spelling(field)
    return listen(host, port, host_name=host_name, port_name=port_name, datagrams=datagrams)


def _listen_for_console(config: Configuration) -> socket.socket:
    if config.settings.admin_token is None:
        raise CommandError(
            "The console needs a secret in FLEETFIRE_ADMIN_TOKEN, as from: openssl rand -hex 16"
        )
    return _listen(config, "console_port", config.settings.console_port)


def _listen_for_ops(config: Configuration, command: str) -> socket.socket:
    chosen = config.settings.ops_port
    return _listen(config, "ops_port", OPS_PORTS[command] if chosen is None else chosen)


def _begin_logging(
    config: Configuration,
    command: str,
    ops: socket.socket,
    public: socket.socket | None = None,
    **details: str,
) -> None:
    configure_logging(config.settings.log_level, config.settings.log_format)
    addresses = {"url": local_url(public)} if public else {}
    if public and public.type == socket.SOCK_DGRAM:
        addresses["url"] = addresses["url"].replace("http", "udp", 1)
    log.info("starting", command=command, **addresses, ops_port=ops.getsockname()[1], **details)


def _welcome(public: socket.socket, public_url: str | None) -> str:
    lines = [f"Fleetfire is ready at {local_url(public)}"]
    if public_url:
        lines.append(f"Friends can open {public_url}")
    elif shared := lan_url(public):
        lines.append(f"Friends on your network can open {shared}")
    elif public.getsockname()[0] not in ("0.0.0.0", "::"):
        lines.append(
            "Only this computer can open it. To let friends in, use --host 0.0.0.0 (make: HOST=0.0.0.0)."
        )
    elif in_container():
        lines.append(
            "This is a container, so friends need its host's address and published port. "
            "Set FLEETFIRE_PUBLIC_URL to put those in join links."
        )
    else:
        lines.append("This computer has no network address, so only it can play.")
    return "\n".join(lines)


def _what_is_kept(place: str) -> str:
    if place == "memory":
        return "Games end when this server stops."
    return f"Games outlast a restart: they are kept in {'NATS' if place == 'nats' else place}"
