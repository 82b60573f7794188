"""`fleetfire play`."""

from typing import Annotated

import typer

from fleetfire_cli.commands.game_options import Ai, Clock, GameName, Quick, Rule, Server, interruptible

commands = typer.Typer()


@commands.command()
def play(
    room: Annotated[
        str | None, typer.Argument(metavar="[CODE or LINK]", help="A friend's room, to join.")
    ] = None,
    server: Server = None,
    game: GameName = None,
    ai: Ai = None,
    quick: Quick = False,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="What your opponent calls you.")] = None,
    clock: Clock = None,
    rule: Rule = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="Write line after line, as for a pipe or a screen reader.")
    ] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with a saved game, and start none.")
    ] = False,
) -> None:
    """Play in this terminal: the computer, a friend or a stranger.

    With no options it plays classic against the medium computer, and needs no server. Games are
    saved, and offered again the next time.
    """
    with interruptible():
        from fleetfire_cli.game_plan import make_plan
        from fleetfire_cli.play.run import run

        plan = make_plan(
            room=room, server=server, game=game, ai=ai, quick=quick, name=name, clock=clock, rules=rule or ()
        )
        run(plan, plain=plain, resume=resume)
