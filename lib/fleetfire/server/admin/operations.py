"""All that an operator can do. The console serves this over HTTP, and `fleetfire admin` prints it."""

from collections.abc import AsyncIterator
from typing import Protocol

from fleetfire.protocol.room_code import RoomCode, parse_room_code
from fleetfire.server.admin.reports import RoomDetails, RoomPage, RoomQuery, Status, TournamentReport


class Operations(Protocol):
    """Each raises `Refusal` or `Malformed`, in words for an operator, and is safe to repeat.

    A client is named by a room that it opened. Its own key is never shown: an address can be found from that.
    """

    async def rooms(self, query: RoomQuery) -> RoomPage:
        """Stuck rooms first, and then the longest wait."""

    async def room(self, code: RoomCode, events: int) -> RoomDetails:
        """Open or closed, with so many of its last events."""

    async def status(self) -> Status: ...

    async def close_room(self, code: RoomCode) -> None: ...

    async def close_client(self, code: RoomCode) -> list[str]:
        """Close every room of this one's opener, and return their codes."""

    async def tournaments(self) -> list[TournamentReport]:
        """Those being played first."""

    async def remove_tournament(self, code: RoomCode) -> None:
        """With its rooms and its replays."""

    async def block(self, code: RoomCode, minutes: float) -> None: ...

    async def unblock(self, code: RoomCode) -> None: ...

    async def start_maintenance(self, message: str) -> None: ...

    async def end_maintenance(self) -> None: ...

    def backup(self) -> AsyncIterator[bytes]: ...


def end_of_link(text: str) -> str:
    """Every link to a room ends in its code. Any other text is returned as it is."""
    path = text.strip().partition("#")[0].partition("?")[0].rstrip("/")
    return path.rpartition("/")[2] if "/" in path else text.strip()


def code_in(code_or_link: str) -> RoomCode:
    return parse_room_code(end_of_link(code_or_link))
