"""From a command's flags to a seat. The flags are checked before anything is dialled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import ValidationError

from fleetfire import Refused, Server, Ticket
from fleetfire.client.address import is_tournament_link
from fleetfire.games.catalog import resolve_rules
from fleetfire.games.errors import RuleError, explain
from fleetfire.protocol.http import LEVELS, CreateRoom
from fleetfire_cli.configuration import configure
from fleetfire_cli.errors import CommandError
from fleetfire_cli.rule_flags import parse_rule_flags

# Why a server may refuse a relaxed room, and yet open a live one. Release 0.1 knows no `pace`.
_NO_RELAXED_ROOM = {
    "bad-request": "This server is too old for games that wait",
    "room-cap": "This server has no room for another game that waits",
    "rate-limited": "Your address has too many games that wait on this server",
}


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
    # For a room that it opens.
    relaxed: bool = False
    # How a stranger sees it.
    is_bot: bool = False
    watchable: bool = False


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
    watchable: bool = False,
    may_enter: bool = False,
) -> GamePlan:
    if room is not None and is_tournament_link(room):
        if not may_enter:
            raise CommandError(
                "That is a tournament's link. Open it in a browser, or give it to `fleetfire bot`."
            )
        server = server or room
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
    if watchable and (room is not None or quick or server is None):
        raise CommandError("--watchable is for a room that you open on a --server.")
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
    return GamePlan(server, room, game, ai, quick, name, clock, changes, watchable=watchable)


async def take_seat(server: Server, plan: GamePlan, key: str, tell: Callable[[str], None]) -> Ticket:
    if plan.room is not None:
        return await server.join(plan.room, name=plan.name, key=key)
    if plan.quick:
        return await server.quick_match(plan.game, name=plan.name, bot=plan.is_bot, key=key)
    create = partial(
        server.create,
        plan.game,
        rules=plan.rules,
        name=plan.name,
        ai=plan.ai,
        turn_seconds=plan.clock,
        watchable=plan.watchable,
        key=key,
    )
    try:
        return await create(pace="relaxed" if plan.relaxed else "live")
    except Refused as refusal:
        if not (plan.relaxed and refusal.code in _NO_RELAXED_ROOM):
            raise
        ticket = await create()
        tell(f"{_NO_RELAXED_ROOM[refusal.code]}. This one is live: whoever stays away for long loses.")
        return ticket


def _level(typed: str) -> str:
    level = typed.strip().lower()
    if level not in LEVELS:
        raise CommandError(f"There is no level {typed[:40]!r}. Choose from {', '.join(LEVELS)}.")
    return level
