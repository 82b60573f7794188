"""A quick match's room, before its match has begun."""

from fleetfire.clock import Millis
from fleetfire.protocol.events import Left
from fleetfire_rooms.room.change import Change, Outcome, unchanged
from fleetfire_rooms.room.context import Context
from fleetfire_rooms.room.endings import close, depart
from fleetfire_rooms.room.seating import join
from fleetfire_rooms.room.state import Room

# From a quick match's answer to its HELLO.
ARRIVAL_MS = 5000


def awaits_stranger(room: Room, now: Millis) -> bool:
    host = room.player("host")
    on_its_way = host.connection is None and now - host.seated_at <= ARRIVAL_MS
    return not (room.closed or room.full) and (host.present or on_its_way)


def join_stranger(
    room: Room, token_hash: str, name: str | None, context: Context, *, says_bot: bool = False
) -> Outcome:
    """A host who is not there has lost its place, and its room closes to tell it so."""
    if room.closed or room.full or awaits_stranger(room, context.now):
        return join(room, token_hash, name, context, says_bot=says_bot)
    change = Change(room, context)
    close(change, "no_show")
    return change.outcome()


def withdraw(room: Room, token_hash: str, context: Context) -> Outcome:
    """As LEAVE, but it needs no socket and never loses a game."""
    seat = room.seat_of(token_hash)
    if seat is None or room.closed or room.has_begun:
        return unchanged(room)
    change = Change(room, context)
    change.tell(Left(seat=seat))
    depart(change, seat, "left")
    return change.outcome()
