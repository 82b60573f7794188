"""The programs behind a bridge keep their own boards, and no wire of theirs can take a move back."""

from fleetfire import ClientError
from fleetfire.client.errors import MOVES_LOST
from fleetfire.protocol.events import Event, Restored


class MovesLost(ClientError):
    pass


def unless_restored(event: Event) -> Event:
    """So a game ends when its room goes back to an earlier copy."""
    if isinstance(event, Restored):
        raise MovesLost(MOVES_LOST)
    return event
