"""What each `admin` command prints, whichever way it has reached the server."""

import asyncio
import json
from contextlib import ExitStack

import msgspec
from rich.console import Console
from rich.live import Live

from fleetfire.server.admin.operations import Operations, code_in
from fleetfire.server.admin.reports import MOST_ROOMS_PER_PAGE, STUCK_SECONDS, RoomQuery
from fleetfire.server.refusal import Refusal
from fleetfire_cli.admin.tables import room_details, room_list, server_status, tournament_list

WATCH_SECONDS = 2


async def list_rooms(server: Operations, *, stuck_after: float | None, watch: bool, as_json: bool) -> None:
    console, notes = _console(), Console(stderr=True, markup=False, soft_wrap=True)
    query = RoomQuery(
        stuck_after=STUCK_SECONDS if stuck_after is None else stuck_after,
        only_stuck=stuck_after is not None,
        limit=MOST_ROOMS_PER_PAGE,
    )

    async def show(live: Live | None = None) -> None:
        page = await server.rooms(query)
        for count, what in (
            (page.left_out.too_new, "rooms that a later release wrote"),
            (page.left_out.asleep, "relaxed rooms that are asleep"),
            (page.left_out.foreign_keys, "keys that are no room's"),
        ):
            if count:
                notes.print(f"Left out: {count} {what}.")
        if as_json:
            _print_json(page.rooms)
        elif live:
            live.update(room_list(page.rooms, only_stuck=query.only_stuck), refresh=True)
        else:
            console.print(room_list(page.rooms, only_stuck=query.only_stuck))

    if not watch:
        return await show()
    with ExitStack() as stack:
        redraws = console.is_terminal and not as_json
        live = stack.enter_context(Live(console=console, auto_refresh=False)) if redraws else None
        while True:
            try:
                await show(live)
            except Refusal as refusal:
                if refusal.reason != "unavailable":
                    raise
                notes.print(f"{refusal.detail} Trying again.")
            await asyncio.sleep(WATCH_SECONDS)


async def show_room(server: Operations, code: str, *, events: int, as_json: bool) -> None:
    room = await server.room(code_in(code), events)
    if as_json:
        _print_json(room)
    else:
        _console().print(room_details(room))


async def show_status(server: Operations, *, as_json: bool) -> None:
    status = await server.status()
    if as_json:
        _print_json(status)
    else:
        _console().print(server_status(status))


async def close(server: Operations, code: str, *, whole_client: bool) -> None:
    room = code_in(code)
    if whole_client:
        closed = await server.close_client(room)
    else:
        await server.close_room(room)
        closed = [room]
    print(
        "\n".join(f"Room {each} is closed." for each in closed) or f"The opener of {room} has no open room."
    )


async def block(server: Operations, code: str, minutes: float) -> None:
    await server.block(room := code_in(code), minutes)
    print(f"The opener of {room} is blocked for {minutes:g} min. Its open rooms go on.")


async def unblock(server: Operations, code: str) -> None:
    await server.unblock(room := code_in(code))
    print(f"The opener of {room} is no longer blocked.")


async def list_tournaments(server: Operations, *, as_json: bool) -> None:
    tournaments = await server.tournaments()
    if as_json:
        _print_json(tournaments)
    else:
        _console().print(tournament_list(tournaments))


async def remove_tournament(server: Operations, code: str) -> None:
    await server.remove_tournament(tournament := code_in(code))
    print(f"Tournament {tournament} is removed.")


async def start_maintenance(server: Operations, message: str) -> None:
    await server.start_maintenance(message)
    print("Maintenance is on: no new room opens, and games go on.")


async def end_maintenance(server: Operations) -> None:
    await server.end_maintenance()
    print("Maintenance is off.")


def _console() -> Console:
    console = Console(highlight=False)
    if not console.is_terminal:
        # One room to a line, for grep.
        console.width = 1000
    return console


def _print_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value)), flush=True)
