"""Which of the live rooms answer a query, and in what order."""

import math

from msgspec.structs import replace

from fleetfire.server.admin.operations import end_of_link
from fleetfire.server.admin.reports import RoomPage, RoomQuery, RoomReport
from fleetfire_rooms.admin.inspection import Look


def page_of(look: Look, query: RoomQuery) -> RoomPage:
    stuck = {code for code, room in look.rooms.items() if is_stuck(room, query.stuck_after)}
    rooms = [look.rooms[code] for code in (stuck if query.only_stuck else look.rooms)]
    if wanted := end_of_link(query.search).casefold():
        rooms = [room for room in rooms if _matches(room, wanted)]

    end = query.offset + query.limit
    shown = [replace(r, stuck=r.room_code in stuck) for r in sorted(rooms, key=_urgency)[query.offset : end]]
    following = end if end < len(rooms) else None
    return RoomPage(shown, len(rooms), following, len(look.rooms), len(stuck), look.left_out)


def is_stuck(room: RoomReport, after_seconds: float) -> bool:
    if room.awaited is None:
        return room.phase == "damaged"
    return room.awaited.for_seconds >= after_seconds and not room.awaited.is_unhurried


def _urgency(room: RoomReport) -> tuple[bool, float, int, str]:
    """By exact times: whole seconds tick at different moments, and rows would swap under the pointer."""
    since = room.awaited.since if room.awaited and not room.awaited.is_unhurried else math.inf
    return room.phase != "damaged", since, room.opened_at, room.room_code


def _matches(room: RoomReport, wanted: str) -> bool:
    names = [seat.name for seat in (room.host, room.guest) if seat and seat.name]
    return room.room_code.casefold().startswith(wanted) or any(wanted in name.casefold() for name in names)
