"""`fleetfire admin list`, `show` and `close`."""

from typing import Annotated

import typer

commands = typer.Typer(name="admin", help="List, inspect and close rooms, over NATS.", no_args_is_help=True)

Nats = Annotated[str | None, typer.Option(metavar="URL,...", help="NATS servers, separated by commas.")]
Code = Annotated[str, typer.Argument(metavar="CODE", help="The room's code.")]
AsJson = Annotated[bool, typer.Option("--json", help="Write JSON, on one line.")]

# As long as a connected seat may take to answer a shot, by default.
_STUCK_SECONDS = 60


@commands.command("list")
def list_rooms(
    nats: Nats = None,
    stuck: Annotated[bool, typer.Option("--stuck", help="Only rooms that have long awaited a seat.")] = False,
    stuck_after: Annotated[
        float | None,
        typer.Option(min=0, metavar="SECONDS", help=f"How long that is. [default: {_STUCK_SECONDS}]"),
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Look again every 2 s, until Ctrl-C.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the live rooms, the longest wait first."""
    from fleetfire_cli.admin import actions

    if stuck and stuck_after is None:
        stuck_after = _STUCK_SECONDS
    actions.run(
        nats,
        lambda broker: actions.list_rooms(broker, stuck_after=stuck_after, watch=watch, as_json=as_json),
    )


@commands.command()
def show(
    code: Code,
    nats: Nats = None,
    events: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many of its last events to show.")
    ] = 20,
    as_json: AsJson = False,
) -> None:
    """Show one room and its last events. Chat and fleets are left out."""
    from fleetfire_cli.admin import actions

    actions.run(nats, lambda broker: actions.show_room(broker, code, events=events, as_json=as_json))


@commands.command()
def close(code: Code, nats: Nats = None) -> None:
    """Close a room at once. Nobody wins a round that is under way."""
    from fleetfire_cli.admin import actions

    actions.run(nats, lambda broker: actions.close_room(broker, code))
