"""The command that plays other instances of XL-Spaceship."""

from typing import Annotated

import typer

from fleetfire_cli.commands.services import Flag, Host, OpsPort

commands = typer.Typer()


@commands.command()
def xl(
    server: Annotated[
        Flag, typer.Option(metavar="URL", help="The Fleetfire server that holds the games.")
    ] = None,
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

    from fleetfire_bridges.xl.service import Xl

    run_bridge(config, "xl", lambda listener: Xl(config.settings, listener))
