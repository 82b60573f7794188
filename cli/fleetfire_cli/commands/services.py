"""The commands that run the server: all of it in one process, or one service each."""

from typing import Annotated

import typer

commands = typer.Typer()

# Flags arrive as text, so that Settings judges a flag and its variable by the same rule.
Flag = str | None
Host = Annotated[
    Flag,
    typer.Option(metavar="ADDRESS", help="Where to listen: 127.0.0.1 by default, 0.0.0.0 for everywhere."),
]
Port = Annotated[Flag, typer.Option(metavar="N", help="The players' port: 8080 by default, 0 for any.")]
OpsPort = Annotated[Flag, typer.Option(metavar="N", help="The port of /metrics, /healthz and /readyz.")]
Nats = Annotated[Flag, typer.Option(metavar="URL,...", help="NATS servers, with JetStream on.")]
Data = Annotated[Flag, typer.Option(metavar="FOLDER", help="Keep rooms in this folder.")]
Memory = Annotated[bool, typer.Option("--memory", help="Keep rooms in memory: they end with the process.")]
_CONSOLE_PORT = "The console's port: 8090 by default. It needs FLEETFIRE_ADMIN_TOKEN."
Server = Annotated[Flag, typer.Option(metavar="URL", help="The gateway through which the AI plays.")]


@commands.command()
def serve(
    host: Host = None,
    port: Port = None,
    ops_port: OpsPort = None,
    data: Data = None,
    memory: Memory = False,
    nats: Nats = None,
    console_port: Annotated[Flag, typer.Option(metavar="N", help=_CONSOLE_PORT)] = None,
) -> None:
    """Run the whole game in one process.

    Rooms outlast a restart. By default they are kept in your data folder, apart for each port.
    """
    from fleetfire_cli.configuration import configure
    from fleetfire_cli.roles import run_everything

    store = {"data": data, "memory": "true" if memory else None, "nats": nats}
    run_everything(configure(host=host, port=port, ops_port=ops_port, console_port=console_port, **store))


@commands.command()
def gateway(nats: Nats = None, host: Host = None, port: Port = None, ops_port: OpsPort = None) -> None:
    """Run one gateway: the web app, the API and players' sockets."""
    from fleetfire_cli.configuration import configure
    from fleetfire_cli.roles import run_gateway

    run_gateway(configure(host=host, port=port, ops_port=ops_port, nats=nats))


@commands.command()
def rooms(nats: Nats = None, host: Host = None, ops_port: OpsPort = None) -> None:
    """Run one rooms replica: lifecycle, limits and the referee."""
    from fleetfire_cli.configuration import configure
    from fleetfire_cli.roles import run_rooms

    run_rooms(configure(host=host, ops_port=ops_port, nats=nats))


@commands.command()
def ai(nats: Nats = None, server: Server = None, host: Host = None, ops_port: OpsPort = None) -> None:
    """Run one AI replica, which plays through a gateway."""
    from fleetfire_cli.configuration import configure
    from fleetfire_cli.roles import run_ai

    run_ai(configure(host=host, ops_port=ops_port, nats=nats, server=server))


@commands.command()
def console(
    nats: Nats = None,
    host: Host = None,
    port: Annotated[Flag, typer.Option("--console-port", "--port", metavar="N", help=_CONSOLE_PORT)] = None,
    ops_port: OpsPort = None,
) -> None:
    """Run the console: a web page on which an operator watches and closes rooms."""
    from fleetfire_cli.configuration import configure
    from fleetfire_cli.roles import run_console

    run_console(configure(host=host, console_port=port, ops_port=ops_port, nats=nats))
