"""The little that a room must know about v1 seats. The gateway translates all the rest."""

from typing import Literal

from fleetfire.games.catalog import PRESETS
from fleetfire.games.facts import Fact
from fleetfire.games.seats import Seat
from fleetfire.server.refusal import Refusal
from fleetfire_rooms.room.change import Change, Outcome, unchanged
from fleetfire_rooms.room.context import Context
from fleetfire_rooms.room.presence import holder
from fleetfire_rooms.room.seating import require_free, require_open, seat_player
from fleetfire_rooms.room.state import Connection, Player, Room


class Relayed(Fact):
    """Carries a v1 HELLO or ERROR to a v1 peer. No v2 client can see a room that has two v1 seats."""

    type: Literal["RELAYED"] = "RELAYED"
    seat: Seat


def attach_v1(room: Room, seat: Seat, gateway: str, number: int, context: Context) -> Outcome:
    require_open(room)
    if holder(room, seat, gateway, number):
        return unchanged(room)
    if not _v1_can_play(room):
        raise Refusal("bad-request", "This room needs protocol v2.")
    require_free(room, seat)
    # An empty `v1` field on JOINED tells a gateway that the seat speaks v1.
    change = Change(room, context, {"v1": {}})
    seat_player(change, seat, Player(None, context.now, connection=Connection(gateway, number, context.now)))
    return change.outcome()


def is_v1_only(room: Room) -> bool:
    return bool(room.host and room.host.speaks_v1 and room.guest and room.guest.speaks_v1)


def has_v1_seat(room: Room) -> bool:
    return any(player.speaks_v1 for player in room.players.values())


def _v1_can_play(room: Room) -> bool:
    setup, classic = room.setup, PRESETS["classic"]
    plain = setup.game == "classic" and setup.turn_ms is None and not (setup.verified or setup.relaxed)
    return plain and type(classic).model_validate_json(setup.rules) == classic
