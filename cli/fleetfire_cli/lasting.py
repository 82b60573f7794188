"""The one list of what a backup holds. A new stream belongs here, in `lasting` or in `NOT_BACKED_UP`."""

from fleetfire.server.admin.lasting import CopiedStream, Lasting
from fleetfire.server.admin.orders import ORDERS
from fleetfire.server.broker import Broker
from fleetfire.settings import Settings
from fleetfire_ai.fleets import AI_FLEETS
from fleetfire_rooms.admin.backup import LastingRooms, LastingTournaments
from fleetfire_rooms.storage.packed import ARCHIVE, KEPT

NOT_BACKED_UP = frozenset(
    {
        # A restore makes these again, from the rooms and the tournaments.
        *("cap", "shares", "relaxed", "relaxed_shares", "awake", "alarms", "closed", "ai_seats"),
        *("tournament_cap", "tournament_shares"),
        # These are about the last minute's requests, or who is waiting for a stranger.
        *("creates", "connects", "matches"),
    }
)


def lasting(settings: Settings, broker: Broker) -> list[Lasting]:
    """Each comes before those that it relies on.

    They are saved in this order, so what one refers to is in the backup too. They are restored in the reverse
    order, so a service that is running never meets one without the rest.
    """
    return [
        LastingTournaments(broker),
        LastingRooms(settings, broker),
        CopiedStream(broker, AI_FLEETS),
        CopiedStream(broker, ARCHIVE),
        CopiedStream(broker, KEPT),
        CopiedStream(broker, ORDERS),
    ]
