"""A relaxed room sleeps while nobody needs it. Its AI leaves then, and must be summoned again."""

from fleetfire_rooms.room.state import Room


def is_asleep(room: Room) -> bool:
    return not (any(player.present for player in room.players.values()) or needs_its_ai(room))


def needs_its_ai(room: Room) -> bool:
    if not room.setup.has_visiting_ai or room.player("guest").present:
        return False
    # In a room that has closed, it comes only to discard its fleet.
    return (
        room.closed or room.player("host").present or (room.wait is not None and "guest" in room.wait.seats)
    )
