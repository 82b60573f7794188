"""One run of the command: finding a seat, playing it, leaving it, and the last word."""

import asyncio
import io
import logging
import os
import signal
import sys
from contextlib import AsyncExitStack, suppress
from dataclasses import replace

from fleetfire import ClientError, Connection, Refused, Server
from fleetfire.games.catalog import LAYOUTS
from fleetfire.settings import Settings
from fleetfire.telemetry.logs import configure_logging
from fleetfire_cli.assembly import local_server
from fleetfire_cli.configuration import configure
from fleetfire_cli.errors import CommandError
from fleetfire_cli.play import briefing, wording
from fleetfire_cli.play.console import Console
from fleetfire_cli.play.person import InputEnded, Person, Quit
from fleetfire_cli.play.screen import Screen
from fleetfire_cli.play.text import harmless
from fleetfire_cli.play.transcript import Transcript
from fleetfire_cli.seating import Plan, take_seat

# Long enough for any working line, and short enough for someone who has pressed Ctrl-C.
_LEAVE_SECONDS = 2
# Strangers who fail to appear, before the player is told to try later.
_MATCH_ATTEMPTS = 5
_WEEK_SECONDS = 7 * 24 * 60 * 60


def run(plan: Plan, *, plain: bool) -> int:
    """Returns the exit status."""
    # A log line would land in the middle of the boards.
    configure_logging("error")
    logging.disable()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    is_typed = os.isatty(0)
    is_plain = plain or not (is_typed and os.isatty(1)) or os.environ.get("TERM") in ("dumb", "unknown")
    try:
        if plan.server is not None and plan.ai is None:
            plan = _agree(plan, plan.server, is_typed=is_typed)
        asyncio.run(_visit(plan, Transcript(is_scripted=not is_typed) if is_plain else Screen()))
    except ClientError as error:
        raise CommandError(harmless(str(error))) from None
    except (InputEnded, EOFError):
        raise CommandError("The input ended before the game did.") from None
    except asyncio.CancelledError:
        raise CommandError("Stopped by a signal.") from None
    return 0


def _agree(plan: Plan, url: str, *, is_typed: bool) -> Plan:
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


async def _terms(plan: Plan, url: str) -> tuple[list[str], bool]:
    async with Server(url) as server:
        if plan.room is None:
            # Finds a wrong address out before the player has typed a name.
            await server.games()
            has_proof = plan.quick and plan.game in LAYOUTS
            clock = ["A quick match has a clock."] * plan.quick
            return clock + briefing.terms(None, has_proof=has_proof), has_proof
        room = await server.look_up(plan.room)
    if not room.free_seat:
        raise CommandError("Both seats of that room are taken.")
    has_proof = room.verified and room.game in LAYOUTS
    invitation = f"You are invited to {room.game}{f' by {room.names.host}' if room.names.host else ''}."
    return [invitation, *briefing.terms(room.turn_seconds, has_proof=has_proof)], has_proof


async def _visit(plan: Plan, console: Console) -> None:
    _cancel_on_signals()
    async with AsyncExitStack() as stack:
        url = plan.server or await stack.enter_async_context(local_server(_private_settings()))
        server = await stack.enter_async_context(Server(url))
        for _ in range(_MATCH_ATTEMPTS):
            ticket = await take_seat(server, plan)
            try:
                async with server.connect(ticket) as connection:
                    link = "" if plan.ai else server.link(ticket.room_code)
                    if await _play(Person(connection, console, link), console):
                        return
            except Refused as refusal:
                if not (plan.quick and refusal.code == "no-such-room"):
                    raise
            console.tell("note", "That stranger did not turn up. Looking for another.")
    raise CommandError("No stranger has turned up. Try again later.")


async def _play(person: Person, console: Console) -> bool:
    """False if a quick match fell through."""
    table = person.table
    try:
        async with console.showing(person.scene):
            await person.sit()
        if table.opened.quick_match and table.closed and table.closed.reason == "no_show":
            return False
        last_word = wording.farewell(table, person.scene.seat)
    except Quit as leaving:
        if isinstance(leaving, InputEnded) and not table.round.over:
            raise
        last_word = "You have left the room."
    finally:
        await _leave(person.connection)
    if table.round.over:
        console.keep_last_sight()
    print(last_word, flush=True)
    return True


async def _leave(connection: Connection) -> None:
    """The fleet ends with this process, so the opponent should not be kept waiting for it."""
    with suppress(ClientError, TimeoutError):
        await asyncio.wait_for(connection.leave(), _LEAVE_SECONDS)


def _private_settings() -> Settings:
    """No NATS, whatever the environment says, and no limit that exists for the sake of other players."""
    return configure().settings.model_copy(
        update={
            "nats": (),
            "messages_per_second": 1000,
            "message_burst": 1000,
            "room_idle_timeout_seconds": _WEEK_SECONDS,
            "read_timeout_seconds": _WEEK_SECONDS,
            "room_max_lifetime_minutes": _WEEK_SECONDS / 60,
        }
    )


def _cancel_on_signals() -> None:
    """As asyncio does for Ctrl-C, so that the seat is given up and the terminal restored."""
    task = asyncio.current_task()
    if task is not None and sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
