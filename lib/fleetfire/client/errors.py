"""Everything that the client raises. Each message is a sentence fit to show to a player."""


class ClientError(Exception):
    """The root of the tree. Raised as itself when the server says something that we do not understand."""


class Unreachable(ClientError):
    """No answer came, or the server is out of service. Trying again later may work."""


class Refused(ClientError):
    """A request or a command was turned down, and changed nothing.

    `code` is the type of an HTTP problem (`no-such-room`) or the code of an ERROR frame (`CONFLICT`).
    """

    def __init__(self, detail: str, code: str = "", retry_after_seconds: float | None = None) -> None:
        super().__init__(detail)
        self.code = code
        self.retry_after_seconds = retry_after_seconds


class Replaced(ClientError):
    """Another client has resumed this seat."""


class Ended(ClientError):
    """No command can be sent any more: the room has closed, or this program closed the connection."""


class FleetLost(ClientError):
    """The seat has placed a fleet that this `Player` cannot recall, so it cannot answer for it."""


# What a player is told when a room has been restored from an older copy, and when the server cannot serve it.
MOVES_LOST = "The server has gone back to an earlier copy of this game, so the last moves were lost."
SERVER_IN_TROUBLE = (
    "The server is in trouble. Your game is kept, and you cannot run out of time meanwhile."
    " Play goes on by itself."
)


def needs_update(cause: str = "That room has rules") -> ClientError:
    return ClientError(f"{cause} that this version of Fleetfire does not know. Update Fleetfire to play it.")
