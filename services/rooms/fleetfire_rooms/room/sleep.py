"""A relaxed room sleeps while nobody needs it. Its AI leaves then, and must be summoned again."""

from fleetfire.clock import Millis
from fleetfire_rooms.room.state import Room

# An AI that has not seen its person come back has lingered, said goodbye and finished its job by then.
LEAVING_MS = 5000


def is_asleep(room: Room) -> bool:
    return not (any(player.present for player in room.players.values()) or needs_its_ai(room))


def needs_its_ai(room: Room) -> bool:
    if not room.setup.has_visiting_ai or room.player("guest").present:
        return False
    # In a room that has closed, it comes only to discard its fleet.
    return (
        room.closed or room.player("host").present or (room.wait is not None and "guest" in room.wait.seats)
    )


def may_have_lost_its_ai(room: Room, now: Millis) -> bool:
    """Its person has just come back, and the AI may have left through a gateway that cannot say so."""
    if not room.setup.has_visiting_ai or not room.player("host").present:
        return False
    person, ai = room.player("host").connection, room.player("guest").connection
    return person is not None and ai is not None and ai.at < person.at > now - LEAVING_MS
