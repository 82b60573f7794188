"""What `play`, `bot` and `arena` share on the command line: their options, and how Ctrl-C ends them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

Server = Annotated[
    str | None, typer.Option(metavar="URL", help="Where to play. Alone, it opens a room for a friend.")
]
GameName = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="classic (the default), streak, xl, arsenal, storm, atoll or line."),
]
Ai = Annotated[
    str | None, typer.Option(metavar="LEVEL", help="Play the computer: easy, medium, hard or expert.")
]
Quick = Annotated[bool, typer.Option("--quick", help="Play a stranger.")]
Clock = Annotated[float | None, typer.Option(metavar="SECONDS", help="The time for each turn.")]
Rule = Annotated[
    list[str] | None, typer.Option(metavar="NAME=VALUE", help="Change a rule, as in size=12. Repeatable.")
]


@contextmanager
def interruptible() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        typer.echo("Interrupted.", err=True)
        raise typer.Exit(130) from None
