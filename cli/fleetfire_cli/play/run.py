"""One run of the command: finding a seat, playing it, leaving it, and the last word."""

import asyncio
import os
from dataclasses import replace

from fleetfire import ClientError, Server, Ticket
from fleetfire.games.catalog import PRESETS
from fleetfire.games.naval.rules import NavalRules
from fleetfire_cli.errors import CommandError
from fleetfire_cli.game_plan import GamePlan
from fleetfire_cli.game_session import (
    cancel_on_signals,
    fell_through,
    find_game,
    leave,
    prepare_streams,
    server_for,
)
from fleetfire_cli.play import briefing, wording
from fleetfire_cli.play.console import Console
from fleetfire_cli.play.person import InputEnded, Person, Quit
from fleetfire_cli.play.screen import Screen
from fleetfire_cli.play.text import harmless
from fleetfire_cli.play.transcript import Transcript


def run(plan: GamePlan, *, plain: bool) -> None:
    prepare_streams()
    is_typed = os.isatty(0)
    is_plain = plain or not (is_typed and os.isatty(1)) or os.environ.get("TERM") in ("dumb", "unknown")
    try:
        if plan.server is not None and plan.ai is None:
            plan = _agree(plan, plan.server, is_typed=is_typed)
        asyncio.run(_find_and_play(plan, Transcript(is_scripted=not is_typed) if is_plain else Screen()))
    except ClientError as error:
        raise CommandError(harmless(str(error))) from None
    except (InputEnded, EOFError):
        raise CommandError("The input ended before the game did.") from None
    except asyncio.CancelledError:
        raise CommandError("Stopped by a signal.") from None


def _agree(plan: GamePlan, url: str, *, is_typed: bool) -> GamePlan:
    """Says what taking the seat commits the player to, and asks for a name if there is none."""
    lines, has_proof = asyncio.run(_terms(plan, url))
    if lines:
        print(harmless(" ".join(lines)), flush=True)
    if is_typed and plan.name is None:
        return replace(plan, name=_input("Your name (Enter for none): "))
    if is_typed and has_proof and not plan.quick:
        _input("Enter takes the seat, and Ctrl-C does not: ")
    return plan


def _input(prompt: str) -> str:
    try:
        return input(prompt)
    except (KeyboardInterrupt, EOFError):
        # The last word gets a line of its own.
        print()
        raise


async def _terms(plan: GamePlan, url: str) -> tuple[list[str], bool]:
    async with Server(url) as server:
        if plan.room is None:
            # Finds a wrong address out before the player has typed a name.
            await server.games()
            has_proof = plan.quick and isinstance(PRESETS[plan.game], NavalRules)
            clock = ["A quick match has a clock."] * plan.quick
            return clock + briefing.terms(None, has_proof=has_proof), has_proof
        room = await server.look_up(plan.room)
    if not room.free_seat:
        raise CommandError("Both seats of that room are taken.")
    has_proof = room.verified and isinstance(room.rules, NavalRules)
    invitation = f"You are invited to {room.game}{f' by {room.names.host}' if room.names.host else ''}."
    return [invitation, *briefing.terms(room.turn_seconds, has_proof=has_proof)], has_proof


async def _find_and_play(plan: GamePlan, console: Console) -> None:
    cancel_on_signals()
    async with server_for(plan) as server:

        async def take_seat(ticket: Ticket) -> bool:
            async with server.connect(ticket) as connection:
                link = "" if plan.ai else server.link(ticket.room_code)
                return await _play(Person(connection, console, link), console)

        await find_game(server, plan, take_seat, lambda note: console.tell("note", note))


async def _play(person: Person, console: Console) -> bool:
    """False if a quick match fell through."""
    table = person.table
    try:
        async with console.showing(person.scene):
            await person.sit()
        if fell_through(table):
            return False
        last_word = wording.farewell(table, person.scene.seat)
    except Quit as leaving:
        if isinstance(leaving, InputEnded) and not table.round.over:
            raise
        last_word = "You have left the room."
    finally:
        await leave(person.connection)
    if table.round.over:
        console.keep_last_sight()
    print(last_word, flush=True)
    return True
