"""`fleetfire load`."""

from typing import Annotated

import typer

from fleetfire_cli.errors import CommandError

commands = typer.Typer()

_MOST_ROOMS = 100_000
_HOUR = 3600


@commands.command()
def load(
    server: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="A server of yours (127.0.0.1:8080). Repeat it for more gateways."),
    ] = None,
    rooms: Annotated[int, typer.Option(metavar="N", help="Games to keep under way.")] = 20,
    interval: Annotated[
        float, typer.Option(metavar="SECONDS", help="Between the shots in a room. 0 is flat out.")
    ] = 1,
    ai_share: Annotated[
        float, typer.Option(metavar="SHARE", help="Of the rooms that play the AI, from 0 to 1.")
    ] = 0,
    ai_level: Annotated[str, typer.Option(metavar="LEVEL", help="easy, medium, hard or expert.")] = "medium",
    ramp: Annotated[float, typer.Option(metavar="SECONDS", help="Over which to open the rooms.")] = 0,
    warm_up: Annotated[float, typer.Option(metavar="SECONDS", help="Of play before measuring.")] = 2,
    duration: Annotated[float, typer.Option(metavar="SECONDS", help="Of measured play.")] = 30,
    as_json: Annotated[bool, typer.Option("--json", help="Write the report as one line of JSON.")] = False,
) -> None:
    """Play many games at once on a server, and report how it bore them."""
    import msgspec

    from fleetfire.client.errors import ClientError
    from fleetfire.protocol.http import LEVELS
    from fleetfire_cli.load.display import Progress, table
    from fleetfire_cli.load.engine import Load, run
    from fleetfire_cli.load.plan import Plan

    for flag, value, least, most in (
        ("--rooms", rooms, 1, _MOST_ROOMS),
        ("--interval", interval, 0, _HOUR),
        ("--ai-share", ai_share, 0, 1),
        ("--ramp", ramp, 0, _HOUR),
        ("--warm-up", warm_up, 0, _HOUR),
        ("--duration", duration, 0.1, 24 * _HOUR),
    ):
        if not least <= value <= most:
            raise CommandError(f"{flag} must be from {least:,} to {most:,}.")
    # Any shorter and a server that falls behind would owe more shots than can be counted.
    if 0 < interval < 0.01:
        raise CommandError("--interval must be 0.01 or more, or 0 for flat out.")
    level = ai_level.strip().lower()
    if level not in LEVELS:
        raise CommandError(f"--ai-level must be one of {', '.join(LEVELS)}.")
    plan = Plan(
        # Never FLEETFIRE_SERVER: a server gets load only from someone who has named it.
        servers=tuple(server or ["127.0.0.1:8080"]),
        rooms=rooms,
        interval=interval,
        ai_share=ai_share,
        ai_level=level,
        ramp=ramp,
        warm_up=warm_up,
        duration=duration,
    )
    progress = Progress()
    try:
        report = run(Load(plan, on_second=progress.show))
    except ClientError as error:
        raise CommandError(str(error)) from None
    finally:
        progress.clear()
    print(msgspec.json.encode(report).decode() if as_json else table(report))
    raise typer.Exit(130 if report.interrupted else 0 if report.is_clean else 1)
