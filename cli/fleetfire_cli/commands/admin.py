"""`fleetfire admin`, and its commands."""

import math
from contextlib import suppress
from typing import Annotated

import typer

commands = typer.Typer(
    name="admin", help="Look after a server: its rooms, maintenance and backups.", no_args_is_help=True
)
maintenance = typer.Typer(name="maintenance", help="Stop new rooms, while games go on.", no_args_is_help=True)
commands.add_typer(maintenance)
tournaments = typer.Typer(name="tournaments", help="List tournaments, or remove one.", no_args_is_help=True)
commands.add_typer(tournaments)


def _finite(number: float | None) -> float | None:
    if number is not None and not math.isfinite(number):
        raise typer.BadParameter("It must be a number.")
    return number


Nats = Annotated[str | None, typer.Option(metavar="URL,...", help="NATS servers, separated by commas.")]
Console = Annotated[
    str | None,
    typer.Option(metavar="URL", help="A console, in place of NATS. It needs FLEETFIRE_ADMIN_TOKEN."),
]
Data = Annotated[str | None, typer.Option(metavar="FOLDER", help="The folder of a `serve` that is stopped.")]
Code = Annotated[str, typer.Argument(metavar="CODE", help="The room's code, or a link to it.")]
File = Annotated[str, typer.Argument(metavar="FILE", help="The backup, or - for a pipe.")]
AsJson = Annotated[bool, typer.Option("--json", help="Write JSON, on one line.")]


@commands.command("list")
def list_rooms(
    nats: Nats = None,
    console: Console = None,
    stuck: Annotated[bool, typer.Option("--stuck", help="Only rooms that have long awaited a seat.")] = False,
    stuck_after: Annotated[
        float | None,
        typer.Option(min=0, callback=_finite, metavar="SECONDS", help="How long that is. [default: 60]"),
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Look again every 2 s, until Ctrl-C.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the live rooms, the longest wait first."""
    from fleetfire.server.admin.reports import STUCK_SECONDS
    from fleetfire_cli.admin import actions, reaching

    if stuck and stuck_after is None:
        stuck_after = STUCK_SECONDS
    with suppress(KeyboardInterrupt):
        reaching.operate(
            lambda server: actions.list_rooms(server, stuck_after=stuck_after, watch=watch, as_json=as_json),
            nats=nats,
            console=console,
        )


@commands.command()
def show(
    code: Code,
    nats: Nats = None,
    console: Console = None,
    events: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many of its last events to show.")
    ] = 20,
    as_json: AsJson = False,
) -> None:
    """Show one room and its last events. Chat and fleets are left out."""
    from fleetfire_cli.admin import actions, reaching

    reaching.operate(
        lambda server: actions.show_room(server, code, events=events, as_json=as_json),
        nats=nats,
        console=console,
    )


@commands.command()
def status(nats: Nats = None, console: Console = None, as_json: AsJson = False) -> None:
    """Show the replicas, the store, maintenance and blocks."""
    from fleetfire_cli.admin import actions, reaching

    reaching.operate(lambda server: actions.show_status(server, as_json=as_json), nats=nats, console=console)


@commands.command()
def close(
    code: Code,
    nats: Nats = None,
    console: Console = None,
    client: Annotated[bool, typer.Option("--client", help="Close every room of this one's opener.")] = False,
) -> None:
    """Close a room at once. Nobody wins a round that is under way."""
    from fleetfire_cli.admin import actions, reaching

    reaching.operate(
        lambda server: actions.close(server, code, whole_client=client), nats=nats, console=console
    )


@commands.command()
def block(
    code: Code,
    nats: Nats = None,
    console: Console = None,
    minutes: Annotated[float, typer.Option(callback=_finite, metavar="N", help="For how long.")] = 60,
) -> None:
    """Keep the address that opened a room from opening or joining others."""
    from fleetfire_cli.admin import actions, reaching

    reaching.operate(lambda server: actions.block(server, code, minutes), nats=nats, console=console)


@commands.command()
def unblock(code: Code, nats: Nats = None, console: Console = None) -> None:
    """Lift the block that was made from a room."""
    from fleetfire_cli.admin import actions, reaching

    reaching.operate(lambda server: actions.unblock(server, code), nats=nats, console=console)


@tournaments.command("list")
def list_tournaments(nats: Nats = None, console: Console = None, as_json: AsJson = False) -> None:
    """List the tournaments, those being played first."""
    from fleetfire_cli.admin import actions, reaching

    reaching.operate(
        lambda server: actions.list_tournaments(server, as_json=as_json), nats=nats, console=console
    )


@tournaments.command()
def remove(
    code: Annotated[str, typer.Argument(metavar="CODE", help="The tournament's code, or its link.")],
    nats: Nats = None,
    console: Console = None,
) -> None:
    """Close a tournament's rooms, and delete it with its replays."""
    from fleetfire_cli.admin import actions, reaching

    reaching.operate(lambda server: actions.remove_tournament(server, code), nats=nats, console=console)


@maintenance.command()
def start(
    message: Annotated[list[str], typer.Argument(metavar="MESSAGE", help="What players are told.")],
    nats: Nats = None,
    console: Console = None,
) -> None:
    """Start maintenance, or change its message."""
    from fleetfire_cli.admin import actions, reaching

    reaching.operate(
        lambda server: actions.start_maintenance(server, " ".join(message)), nats=nats, console=console
    )


@maintenance.command()
def end(nats: Nats = None, console: Console = None) -> None:
    """Let new rooms open again."""
    from fleetfire_cli.admin import actions, reaching

    reaching.operate(actions.end_maintenance, nats=nats, console=console)


@commands.command()
def backup(
    file: File,
    nats: Nats = None,
    console: Console = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
) -> None:
    """Copy all that lasts into one file, while games go on. It holds chat, so keep it private."""
    from fleetfire_cli.admin import backups, reaching

    reaching.operate(
        lambda server: backups.back_up(server, file, overwrite=overwrite), nats=nats, console=console
    )


@commands.command()
def restore(file: File, nats: Nats = None, data: Data = None) -> None:
    """Load a backup into a store that holds no open room."""
    from fleetfire_cli.admin import backups, reaching

    reaching.run(backups.restore(*reaching.choose_way(nats=nats, data=data), file))
