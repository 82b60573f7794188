"""`fleetfire play`."""

from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def play(
    room: Annotated[
        str | None, typer.Argument(metavar="[CODE or LINK]", help="A friend's room, to join.")
    ] = None,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Where to play. Alone, it opens a room for a friend.")
    ] = None,
    game: Annotated[
        str | None, typer.Option(metavar="NAME", help="classic (the default), streak, xl, arsenal or line.")
    ] = None,
    ai: Annotated[
        str | None, typer.Option(metavar="LEVEL", help="Play the computer: easy, medium, hard or expert.")
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Play a stranger.")] = False,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="What your opponent calls you.")] = None,
    clock: Annotated[float | None, typer.Option(metavar="SECONDS", help="The time for each turn.")] = None,
    rule: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Change a rule, as in size=12. Repeatable.")
    ] = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="Write line after line, as for a pipe or a screen reader.")
    ] = False,
) -> None:
    """Play in this terminal: the computer, a friend or a stranger.

    With no options it plays classic against the medium computer, and needs no server.
    """
    try:
        from fleetfire_cli.play.visit import run
        from fleetfire_cli.seating import make_plan

        plan = make_plan(
            room=room, server=server, game=game, ai=ai, quick=quick, name=name, clock=clock, rules=rule or ()
        )
        raise typer.Exit(run(plan, plain=plain))
    except KeyboardInterrupt:
        typer.echo("Interrupted.", err=True)
        raise typer.Exit(130) from None
