"""Gathers the command groups into one program."""

import sys
from typing import Annotated

import typer

from fleetfire_cli.commands import admin, bots, bridges, load, play, services
from fleetfire_cli.errors import CommandError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(services.commands)
app.add_typer(play.commands)
app.add_typer(bots.commands)
app.add_typer(bridges.commands, name="bridge")
app.add_typer(admin.commands)
app.add_typer(load.commands)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("fleetfire", version("fleetfire"))
        raise typer.Exit


@app.callback()
def fleetfire(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A self-hosted server for Battleship and its relatives. Start with: fleetfire serve"""


def main() -> None:
    try:
        app(prog_name="fleetfire")
    except CommandError as error:
        sys.exit(f"fleetfire: {error}")
