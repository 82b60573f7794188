"""Where a connection goes, and who it says it is."""

import secrets
from dataclasses import dataclass, field

from fleetfire.client.address import ServerAddress
from fleetfire.client.api import Api
from fleetfire.client.timing import Timing
from fleetfire.protocol.room_code import RoomCode


@dataclass(frozen=True)
class Route:
    address: ServerAddress
    api: Api
    timing: Timing
    code: RoomCode
    token: str | None = field(repr=False)


@dataclass(frozen=True)
class Identity:
    """HELLO's `client` and first `attempt`.

    The server turns away an attempt older than the one that it has seated for the same client. So
    processes that share a `client` can keep a predecessor from taking the seat back.
    """

    client: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    first_attempt: int = 1
