"""What surrounds a game that a command plays: its server, a stranger who fails to come, and leaving."""

import asyncio
import io
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from fleetfire import ClientError, Connection, Refused, Server, Table, Ticket
from fleetfire.server.telemetry.logs import configure_logging
from fleetfire.settings import Settings
from fleetfire_cli.configuration import configure
from fleetfire_cli.errors import CommandError
from fleetfire_cli.game_plan import GamePlan, take_seat

# Long enough for any working line, and short enough for someone who has pressed Ctrl-C.
_LEAVE_SECONDS = 2
# Strangers who fail to appear, before the player is told to try later.
_MATCH_ATTEMPTS = 5
_WEEK_SECONDS = 7 * 24 * 60 * 60


@asynccontextmanager
async def server_for(plan: GamePlan, **private: object) -> AsyncIterator[Server]:
    """The plan's server, or else one inside this process, with these further settings."""
    async with AsyncExitStack() as stack:
        url = plan.server
        if url is None:
            from fleetfire_cli.assembly import local_server

            url = await stack.enter_async_context(
                local_server(_private_settings().model_copy(update=private))
            )
        yield await stack.enter_async_context(Server(url))


async def find_game(
    server: Server, plan: GamePlan, play: Callable[[Ticket], Awaitable[bool]], tell: Callable[[str], None]
) -> None:
    """Takes a seat and plays it. `play` returns False if a quick match `fell_through`."""
    for _ in range(_MATCH_ATTEMPTS):
        ticket = await take_seat(server, plan)
        try:
            if await play(ticket):
                return
        except Refused as refusal:
            if not (plan.quick and refusal.code == "no-such-room"):
                raise
        tell("That stranger did not turn up. Looking for another.")
    raise CommandError("No stranger has turned up. Try again later.")


def fell_through(table: Table) -> bool:
    return table.opened.quick_match and table.closed is not None and table.closed.reason == "no_show"


async def leave(connection: Connection) -> None:
    """The fleet ends with this process, so the opponent should not be kept waiting for it."""
    with suppress(ClientError, TimeoutError):
        await asyncio.wait_for(connection.leave(), _LEAVE_SECONDS)


def prepare_streams() -> None:
    """Only our own faults are logged, and no name or chat is beyond the terminal's encoding."""
    configure_logging("error", "console")
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def cancel_on_signals() -> None:
    """As asyncio does for Ctrl-C, so that the seat is given up and the terminal restored."""
    task = asyncio.current_task()
    if task is not None and sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)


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
