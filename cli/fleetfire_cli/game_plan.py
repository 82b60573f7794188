"""From a command's flags to a seat. The flags are checked before anything is dialled."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from fleetfire import Server, Ticket
from fleetfire.games.catalog import resolve_rules
from fleetfire.games.errors import RuleError, explain
from fleetfire.protocol.http import LEVELS, CreateRoom
from fleetfire_cli.configuration import configure
from fleetfire_cli.errors import CommandError
from fleetfire_cli.rule_flags import parse_rule_flags


@dataclass(frozen=True)
class GamePlan:
    # None: a server inside this process.
    server: str | None
    # The code or link to join by.
    room: str | None
    game: str
    ai: str | None
    quick: bool
    name: str | None
    clock: float | None
    rules: dict[str, Any] | None


def make_plan(
    *,
    room: str | None,
    server: str | None,
    game: str | None,
    ai: str | None,
    quick: bool,
    name: str | None,
    clock: float | None,
    rules: Sequence[str],
) -> GamePlan:
    if [room is not None, ai is not None, quick].count(True) > 1:
        raise CommandError("Choose one opponent: a friend's code or link, --ai or --quick.")
    if room is not None and (game is not None or clock is not None or rules):
        raise CommandError("The host has chosen the game, so leave out --game, --clock and --rule.")
    if quick and (clock is not None or rules):
        raise CommandError("A quick match has its own clock and rules, so leave out --clock and --rule.")
    if server is None:
        server = room if room is not None and "/join/" in room.lower() else configure().settings.server
    if server is None and room is not None:
        raise CommandError("Give the whole link, or add the room's server, as in --server localhost:8080")
    if server is None and quick:
        raise CommandError("Strangers meet on a server. Name one, as in --server localhost:8080")
    if ai is not None or server is None:
        ai = _level(ai or "medium")
    game, changes = (game or "classic").strip().lower(), parse_rule_flags(rules) or None
    try:
        resolve_rules(game, changes)
        CreateRoom(turn_seconds=clock)
    except RuleError as error:
        raise CommandError(str(error)) from None
    except ValidationError as error:
        raise CommandError(f"--clock {explain(error).partition('Input ')[2] or 'is not valid.'}") from None
    return GamePlan(server, room, game, ai, quick, name, clock, changes)


async def take_seat(server: Server, plan: GamePlan) -> Ticket:
    if plan.room is not None:
        return await server.join(plan.room, name=plan.name)
    if plan.quick:
        return await server.quick_match(plan.game, name=plan.name)
    return await server.create(
        plan.game, rules=plan.rules, name=plan.name, ai=plan.ai, turn_seconds=plan.clock
    )


def _level(typed: str) -> str:
    level = typed.strip().lower()
    if level not in LEVELS:
        raise CommandError(f"There is no level {typed[:40]!r}. Choose from {', '.join(LEVELS)}.")
    return level
