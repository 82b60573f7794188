"""The commands that let older programs' clients play."""

import sys
from typing import Annotated

import typer

from fleetfire_cli.commands.services import Flag, Host, OpsPort
from fleetfire_cli.errors import CommandError

commands = typer.Typer(no_args_is_help=True, help="Let an older program's clients play on a server.")

Server = Annotated[Flag, typer.Option(metavar="URL", help="The Fleetfire server that holds the games.")]
UdpPort = Annotated[Flag, typer.Option(metavar="N", help="The UDP port: 5001 by default, 0 for any.")]
LinePort = Annotated[Flag, typer.Option(metavar="N", help="The page's port: 8081 by default, 0 for any.")]
Ai = Annotated[Flag, typer.Option(metavar="LEVEL", help="Give each player the AI, at this level, to play.")]


@commands.command()
def udp(
    server: Server = None, ai: Ai = None, host: Host = None, port: UdpPort = None, ops_port: OpsPort = None
) -> None:
    """Serve console Battleship clients, over UDP."""
    if sys.platform == "win32":
        raise CommandError("Windows lacks socket options that this needs. Run it in WSL or a container.")

    from fleetfire_bridges.udp.service import UdpBridge
    from fleetfire_cli.configuration import configure
    from fleetfire_cli.roles import run_bridge

    config = configure(host=host, port=port, ops_port=ops_port, server=server, udp_ai=ai)
    run_bridge(config, "udp", lambda listener: UdpBridge(config.settings, listener))


@commands.command()
def xl(
    server: Server = None,
    user_id: Annotated[
        Flag, typer.Option(metavar="ID", help="Play as this person. Without it, the AI plays.")
    ] = None,
    full_name: Annotated[Flag, typer.Option(metavar="NAME", help="The name that peers see.")] = None,
    level: Annotated[Flag, typer.Option(metavar="NAME", help="The AI's level: hard by default.")] = None,
    allow_peer: Annotated[
        list[str] | None,
        typer.Option(metavar="NETWORK,...", help="The only addresses to call: loopback by default."),
    ] = None,
    advertise: Annotated[Flag, typer.Option(metavar="HOST:PORT", help="Where peers call back.")] = None,
    host: Host = None,
    port: Annotated[Flag, typer.Option(metavar="N", help="For peers and the page: 8077 by default.")] = None,
    ops_port: OpsPort = None,
) -> None:
    """Play other instances of XL-Spaceship, as a person or as the AI."""
    from fleetfire_cli.configuration import configure
    from fleetfire_cli.roles import run_bridge

    config = configure(
        server=server,
        xl_user_id=user_id,
        xl_full_name=full_name,
        xl_level=level,
        xl_allow_peer=",".join(allow_peer) if allow_peer else None,
        xl_advertise=advertise,
        host=host,
        port=port,
        ops_port=ops_port,
    )

    from fleetfire_bridges.xl.service import XlBridge

    run_bridge(config, "xl", lambda listener: XlBridge(config.settings, listener))


@commands.command()
def line(server: Server = None, host: Host = None, port: LinePort = None, ops_port: OpsPort = None) -> None:
    """Serve the Hold That Line page, over WebSocket and HTTP."""
    from fleetfire_bridges.line.service import LineBridge
    from fleetfire_cli.configuration import configure
    from fleetfire_cli.roles import run_bridge

    config = configure(host=host, port=port, ops_port=ops_port, server=server)
    run_bridge(config, "line", lambda listener: LineBridge(config.settings, listener))
