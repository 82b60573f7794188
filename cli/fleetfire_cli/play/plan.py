"""What the flags ask for, checked before anything is dialled."""

import json
from dataclasses import dataclass
from typing import Any, get_args

from fleetfire.games.catalog import resolve_rules
from fleetfire.games.errors import RuleError
from fleetfire.protocol.http import Level
from fleetfire_cli.configuration import configure
from fleetfire_cli.errors import CommandError


@dataclass(frozen=True)
class Plan:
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
    rules: str | None,
) -> Plan:
    if [room is not None, ai is not None, quick].count(True) > 1:
        raise CommandError("Choose one opponent: a friend's code or link, --ai or --quick.")
    if room is not None and (game, clock, rules) != (None, None, None):
        raise CommandError("The host has chosen the game, so leave out --game, --clock and --rules.")
    if quick and (clock, rules) != (None, None):
        raise CommandError("A quick match has its own clock and rules, so leave out --clock and --rules.")
    if server is None:
        server = room if room is not None and "/join/" in room.lower() else configure().settings.server
    if server is None and room is not None:
        raise CommandError("Give the whole link, or add the room's server, as in --server localhost:8080")
    if server is None and quick:
        raise CommandError("Strangers meet on a server. Name one, as in --server localhost:8080")
    if ai is not None or server is None:
        ai = _level(ai or "medium")
    game, changes = (game or "classic").strip().lower(), _changes(rules)
    try:
        resolve_rules(game, changes)
    except RuleError as error:
        raise CommandError(str(error)) from None
    return Plan(server, room, game, ai, quick, name, clock, changes)


def _level(typed: str) -> str:
    level = typed.strip().lower()
    if level not in get_args(Level):
        raise CommandError(f"There is no level {typed[:40]!r}. Choose from {', '.join(get_args(Level))}.")
    return level


def _changes(rules: str | None) -> dict[str, Any] | None:
    if rules is None:
        return None
    try:
        changes = json.loads(rules)
    except (ValueError, RecursionError):
        changes = None
    if not isinstance(changes, dict):
        raise CommandError("""--rules should be a JSON object, as in --rules '{"size": 12}'""")
    return changes
