"""Running a tournament. Results go to standard output, and all else to standard error."""

import sys
from contextlib import closing, suppress
from typing import Literal

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from fleetfire_cli.arena.pool import play_all
from fleetfire_cli.arena.replays import ReplayFolder
from fleetfire_cli.arena.reports import as_csv, as_json, as_table, forfeit_lines
from fleetfire_cli.arena.standings import Results, Standings
from fleetfire_cli.arena.tournament import ArenaTournament

Form = Literal["table", "json", "csv"]


def run_tournament(tournament: ArenaTournament, *, workers: int, replays: ReplayFolder | None) -> Results:
    """Ctrl-C ends it early, with the results so far."""
    for entrant in tournament.entrants:
        if entrant.broken is not None:
            print(
                f"{entrant.name} ({entrant.file}) does not load, and forfeits every game. {entrant.broken}",
                file=sys.stderr,
            )
    standings = Standings(tournament)
    progress = Progress(
        BarColumn(),
        MofNCompleteColumn(),
        "games",
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        # It would draw over what the bots print.
        disable=tournament.show_output or not sys.stderr.isatty(),
    )
    with suppress(KeyboardInterrupt), progress, closing(play_all(tournament, workers)) as games:
        bar = progress.add_task("", total=tournament.games)
        for fixture, result in games:
            standings.add(fixture, result)
            if replays is not None and result.replay is not None:
                replays.save(tournament, fixture, result.replay)
            progress.advance(bar)
    return standings.results()


def announce(results: Results, form: Form) -> None:
    if form == "table":
        # A file or a pipe has no edge to wrap at.
        console = Console(width=None if sys.stdout.isatty() else 1000)
        with console.capture() as table:
            console.print(as_table(results))
        sys.stdout.buffer.write(table.get().encode(console.encoding, errors="backslashreplace"))
        return
    sys.stdout.buffer.write((as_json if form == "json" else as_csv)(results).encode())
    if form == "csv":
        for line in forfeit_lines(results):
            print(line, file=sys.stderr)
