"""`fleetfire bot` and `fleetfire arena`."""

from pathlib import Path
from typing import Annotated

import typer

from fleetfire_cli.commands.game_options import Ai, Clock, GameName, Quick, Rule, Server, interruptible
from fleetfire_cli.errors import CommandError

commands = typer.Typer()


@commands.command()
def bot(
    file: Annotated[Path, typer.Argument(metavar="FILE.py", help="A file with a function move(view).")],
    room: Annotated[
        str | None, typer.Argument(metavar="[CODE or LINK]", help="A room to join, or a tournament's link.")
    ] = None,
    server: Server = None,
    game: GameName = None,
    ai: Ai = None,
    quick: Quick = False,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="In place of the file's NAME.")] = None,
    clock: Clock = None,
    rule: Rule = None,
    rounds: Annotated[int, typer.Option(min=1, metavar="N", help="Offer rematches, up to N rounds.")] = 1,
    seat: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the seat here, so that the next run resumes it.")
    ] = None,
    watchable: Annotated[bool, typer.Option("--watchable", help="Let anyone with the code watch.")] = False,
    replay: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the room's replay here.")] = None,
) -> None:
    """Let your bot play the computer, a friend, a stranger or a tournament.

    With no options it plays classic against the medium computer, and needs no server.
    """
    with interruptible():
        from fleetfire_cli.bots.online import run
        from fleetfire_cli.game_plan import make_plan

        plan = make_plan(
            room=room,
            server=server,
            game=game,
            ai=ai,
            quick=quick,
            name=name,
            clock=clock,
            rules=rule or (),
            watchable=watchable,
            may_enter=True,
        )
        run(file, plan, rounds=rounds, seat=seat, replay=replay)


@commands.command()
def arena(
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT...", help="Bot files, folders of them, and easy, medium, hard or expert."
        ),
    ],
    game: GameName = None,
    rule: Rule = None,
    games: Annotated[int, typer.Option(min=1, max=1_000_000, metavar="N", help="Games for each pair.")] = 100,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same results.")] = 1,
    workers: Annotated[
        int | None, typer.Option(min=1, max=256, metavar="N", help="Games at once. [default: one a core]")
    ] = None,
    move_seconds: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long a bot's file may take to move or place.")
    ] = 5,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON, on one line.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Write the standings as CSV.")] = False,
    replays: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Save each game, for the web app's replay viewer.")
    ] = None,
    show_output: Annotated[bool, typer.Option("--show-output", help="Show what the bots print.")] = False,
) -> None:
    """Rank bots and levels by a round robin on this machine.

    It needs no server, and is no sandbox: enter only files that you would run.
    """
    if as_json and as_csv:
        raise CommandError("Choose one of --json and --csv.")
    if not 0 < move_seconds <= 3600:
        raise CommandError("--move-seconds should be above 0, and 3600 at most.")
    with interruptible():
        from fleetfire_cli.arena.entrants import enter
        from fleetfire_cli.arena.pool import usable_cores
        from fleetfire_cli.arena.replays import ReplayFolder
        from fleetfire_cli.arena.run import announce, run_tournament
        from fleetfire_cli.arena.tournament import ArenaTournament, rules_for

        game = (game or "classic").strip().lower()
        rules = rules_for(game, rule or ())
        entrants = enter(bots, move_seconds=move_seconds, show_output=show_output)
        folder = None if replays is None else ReplayFolder(replays)
        tournament = ArenaTournament(
            game, rules, entrants, games, seed, move_seconds, show_output, bool(folder)
        )
        results = run_tournament(tournament, workers=workers or usable_cores(), replays=folder)
        announce(results, "json" if as_json else "csv" if as_csv else "table")
        if results.interrupted:
            raise KeyboardInterrupt
