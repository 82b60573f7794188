"""The commands that let older programs' clients play."""

from typing import Annotated

import typer

from fleetfire_cli.commands import xl_bridge
from fleetfire_cli.commands.services import Flag

commands = typer.Typer(no_args_is_help=True, help="Let an older program's clients play on a server.")
commands.add_typer(xl_bridge.commands)

Server = Annotated[Flag, typer.Option(metavar="URL", help="The Fleetfire server that holds the games.")]
