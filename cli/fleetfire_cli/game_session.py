"""What surrounds a game that a command plays: its server, a stranger who fails to come, and leaving."""

import asyncio
import io
import json
import secrets
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

from fleetfire import ClientError, Connection, Refused, Server, Ticket
from fleetfire.client.address import parse_address, room_code_in
from fleetfire.server.telemetry.logs import configure_logging
from fleetfire.settings import Settings
from fleetfire_cli.configuration import configure
from fleetfire_cli.errors import CommandError
from fleetfire_cli.game_plan import GamePlan, take_seat
from fleetfire_cli.seat_file import SavedSeat, SeatFile, SeatRequest

# The refusals after which a saved seat is of no more use.
ROOM_GONE = ("no-such-room", "bad-token")
# Long enough for any working line, and short enough for someone who has pressed Ctrl-C.
LEAVE_SECONDS = 2
# Strangers who fail to appear, before the player is told to try later.
_MATCH_ATTEMPTS = 5
_WEEK_SECONDS = 7 * 24 * 60 * 60


@asynccontextmanager
async def private_server(store: Path | None = None, **changes: object) -> AsyncIterator[Server]:
    """A server inside this process, with further settings. Its rooms are in `store`, or in memory."""
    from fleetfire.server.broker import Misconfigured
    from fleetfire.server.broker.embedded import EmbeddedBroker
    from fleetfire_cli.assembly import local_server

    settings = _private_settings().model_copy(update=changes)
    try:
        broker = EmbeddedBroker(store)
    except Misconfigured as error:
        raise CommandError(str(error)) from None
    async with local_server(settings, broker=broker) as url, Server(url) as server:
        yield server


async def find_game(
    server: Server,
    plan: GamePlan,
    seat_file: SeatFile | None,
    play: Callable[[Ticket], Awaitable[bool]],
    tell: Callable[[str], None],
) -> None:
    """Takes a seat, saves it and plays it. `play` returns False if a quick match fell through."""
    for _ in range(_MATCH_ATTEMPTS):
        request, ticket = _request_to_send(plan, seat_file), None
        try:
            ticket = await _take_and_save(server, plan, request, seat_file, tell)
            if await play(ticket):
                return
        except asyncio.CancelledError:
            if plan.quick and ticket:
                # This needs no socket, and does nothing to a match that has begun.
                with suppress(ClientError, TimeoutError):
                    await asyncio.wait_for(server.withdraw(request.key), LEAVE_SECONDS)
            raise
        except Refused as refusal:
            if not (plan.quick and refusal.code in ("no-such-room", "withdrawn")):
                raise
            if refusal.code == "withdrawn":
                # By the run that saved the key.
                continue
        tell("That stranger did not turn up. Looking for another.")
    raise CommandError("No stranger has turned up. Try again later.")


def request_for(plan: GamePlan) -> SeatRequest:
    options = json.dumps([plan.game, plan.rules, plan.ai, plan.quick, plan.clock, plan.name])
    return SeatRequest(
        server=parse_address(plan.server).url if plan.server else "",
        key=secrets.token_urlsafe(24),
        room=None if plan.room is None else room_code_in(plan.room),
        options=options if plan.room is None else None,
        name=plan.name,
    )


def _request_to_send(plan: GamePlan, seat_file: SeatFile | None) -> SeatRequest:
    request, unanswered = request_for(plan), seat_file.request if seat_file else None
    return unanswered if unanswered and request.repeats(unanswered) else request


async def _take_and_save(
    server: Server,
    plan: GamePlan,
    request: SeatRequest,
    seat_file: SeatFile | None,
    tell: Callable[[str], None],
) -> Ticket:
    """The key is saved first, so that if this run dies before the answer, the next gets the seat."""
    if seat_file is None:
        return await take_seat(server, plan, request.key, tell)
    seat_file.save(request)
    try:
        ticket = await take_seat(
            server, replace(plan, relaxed=plan.relaxed and seat_file.is_kept), request.key, tell
        )
    except Refused as refusal:
        if refusal.code != "rate-limited":
            seat_file.discard()
        raise
    seat_file.save(SavedSeat(version=1, server=request.server, ticket=ticket))
    return ticket


async def leave(connection: Connection) -> None:
    """Give the seat up, so that the opponent is not kept waiting for it."""
    with suppress(ClientError, TimeoutError):
        await asyncio.wait_for(connection.leave(), LEAVE_SECONDS)


def prepare_streams() -> None:
    """Only our own faults are logged, and no name or chat is beyond the terminal's encoding."""
    configure_logging("error", "console")
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def cancel_on_signals() -> asyncio.Event:
    """As asyncio does for Ctrl-C, so that the command ends in good order. The event tells them apart."""
    task, signalled = asyncio.current_task(), asyncio.Event()

    def stop() -> None:
        # A closing terminal and its shell each send SIGHUP, and the second must not cut the ending short.
        if task is not None and not signalled.is_set():
            signalled.set()
            task.cancel()

    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, stop)
    return signalled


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
