"""What each `admin` command does once it has the broker."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress

import msgspec
import structlog
from rich.console import Console
from rich.live import Live

from fleetfire.games.errors import Malformed
from fleetfire.protocol.room_code import parse_room_code
from fleetfire.protocol.text import clean_text
from fleetfire.server.broker import Broker, Misconfigured, Unavailable
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.client import RoomsClient
from fleetfire.server.rpc.messages import CloseRoom, Done
from fleetfire_cli.admin.tables import room_details, room_list
from fleetfire_cli.assembly import make_broker
from fleetfire_cli.configuration import configure
from fleetfire_cli.errors import CommandError
from fleetfire_rooms.inspection import Inspector, RoomReport
from fleetfire_rooms.storage.records import Damaged, TooNew

# A service waits for NATS for ever. A person at a terminal wants to be told.
PATIENCE_SECONDS = 5
WATCH_SECONDS = 2


def run(nats: str | None, action: Callable[[Broker], Awaitable[None]]) -> None:
    config = configure(nats=nats)
    config.require("nats", "nats://localhost:4222")

    async def connected() -> None:
        broker = make_broker(config.settings)
        try:
            await asyncio.wait_for(broker.connect(), PATIENCE_SECONDS)
            await action(broker)
        finally:
            await broker.close()

    # The broker's notes on connecting would get into the output that scripts read.
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.CRITICAL))
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(connected())
    except (TimeoutError, Unavailable):
        raise CommandError("NATS does not answer. Check that it runs, and the address in --nats.") from None
    except TooNew:
        raise CommandError("A later release of Fleetfire wrote that room. Use its `admin`.") from None
    except Damaged as damage:
        why = clean_text(damage.why)
        raise CommandError(f"That room is damaged ({why}). `fleetfire admin close` removes it.") from None
    except (Misconfigured, Malformed, Refusal) as error:
        raise CommandError(str(error)) from None


async def list_rooms(broker: Broker, *, stuck_after: float | None, watch: bool, as_json: bool) -> None:
    inspector, console = Inspector(broker), _console()

    async def look() -> list[RoomReport]:
        rooms = await inspector.live_rooms()
        if inspector.too_new:
            Console(stderr=True).print(f"Left out: {inspector.too_new} rooms that a later release wrote.")
        if inspector.asleep:
            Console(stderr=True).print(f"Left out: {inspector.asleep} relaxed rooms that are asleep.")
        if inspector.foreign_keys:
            Console(stderr=True).print(f"Left out: {inspector.foreign_keys} keys that are no room's.")
        if stuck_after is None:
            return rooms
        return [
            room
            for room in rooms
            if room.phase == "damaged" or (room.awaited and room.awaited.for_seconds >= stuck_after)
        ]

    async def show(live: Live | None = None) -> None:
        rooms = await look()
        if as_json:
            _print_json(rooms)
        elif live:
            live.update(room_list(rooms, only_stuck=stuck_after is not None), refresh=True)
        else:
            console.print(room_list(rooms, only_stuck=stuck_after is not None))

    if not watch:
        return await show()
    with ExitStack() as stack:
        redraws = console.is_terminal and not as_json
        live = stack.enter_context(Live(console=console, auto_refresh=False)) if redraws else None
        while True:
            try:
                await show(live)
            except Unavailable:
                Console(stderr=True).print("NATS does not answer. Trying again.")
            await asyncio.sleep(WATCH_SECONDS)


async def show_room(broker: Broker, code: str, *, events: int, as_json: bool) -> None:
    room, last = await Inspector(broker).room(parse_room_code(code), events)
    if as_json:
        _print_json(msgspec.to_builtins(room) | {"events": last})
    else:
        _console().print(room_details(room, last))


async def close_room(broker: Broker, code: str) -> None:
    room, rooms = parse_room_code(code), RoomsClient(broker)
    await rooms.start()
    try:
        await rooms.ask(CloseRoom(room), Done, patience=PATIENCE_SECONDS)
    except Refusal as refusal:
        if refusal.reason == "unavailable":
            raise CommandError("No rooms replica answers, and closing a room needs one.") from None
        raise
    finally:
        await rooms.stop()
    print(f"Room {room} is closed.")


def _console() -> Console:
    console = Console(highlight=False)
    if not console.is_terminal:
        # One room to a line, for grep.
        console.width = 1000
    return console


def _print_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value)), flush=True)
