"""The games that this user can go on with. Each has a folder, with its seat file."""

import asyncio
import secrets
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from fleetfire import ClientError, Refused, Server, Table, Ticket, Timing
from fleetfire.protocol.http import RoomInfo
from fleetfire_cli.errors import CommandError
from fleetfire_cli.game_session import ROOM_GONE, private_server
from fleetfire_cli.paths import data_folder
from fleetfire_cli.play import wording
from fleetfire_cli.seat_file import SeatFile
from fleetfire_cli.seated_player import fell_through

# A server that is down must not keep the player from a new game for long.
_BRISK = Timing(request_seconds=3)
# By then no command is still starting in a folder that has no seat.
_ABANDONED_SECONDS = 3600


@dataclass(frozen=True)
class SavedGame:
    folder: Path
    seat_file: SeatFile

    @classmethod
    def new(cls, warn: Callable[[str], None]) -> Self | None:
        try:
            folder = _games_folder() / secrets.token_hex(8)
            for private in (folder.parent, folder):
                private.mkdir(mode=0o700, parents=True, exist_ok=True)
            return cls.open(folder, warn)
        except (OSError, RuntimeError, CommandError) as error:
            warn(f"This game cannot be saved, so it ends with this command: {error}")
            return None

    @classmethod
    def open(cls, folder: Path, warn: Callable[[str], None]) -> Self:
        return cls(folder, SeatFile(folder / "seat.json", warn=warn))

    @property
    def store(self) -> Path:
        """Where a game with no server keeps its room."""
        return self.folder / "store"

    @property
    def place(self) -> tuple[str, str] | None:
        """The server and the room, of a seat or of a request to join. A private server has no name."""
        saved, request = self.seat_file.saved, self.seat_file.request
        if saved:
            return saved.server, saved.ticket.room_code
        return (request.server, request.room) if request and request.room else None

    def tidy(self) -> None:
        if not (self.seat_file.saved or self.seat_file.request):
            self.remove()

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


@dataclass(frozen=True)
class OpenGame:
    game: SavedGame
    room: RoomInfo


def saved_games(warn: Callable[[str], None]) -> list[SavedGame]:
    """The newest first. A file that this version cannot read is left alone."""
    dated = []
    with suppress(OSError, RuntimeError):
        for folder in _games_folder().iterdir():
            with suppress(OSError, CommandError):
                changed_at, game = folder.stat().st_mtime, SavedGame.open(folder, warn)
                if game.place is None and time.time() - changed_at > _ABANDONED_SECONDS:
                    game.remove()
                else:
                    dated.append((changed_at, game))
    return [game for _, game in sorted(dated, key=lambda pair: -pair[0])]


async def still_open(games: Iterable[SavedGame], tell: Callable[[str], None]) -> list[OpenGame]:
    """Asks each game's server. One that has ended is told of, and forgotten."""
    found = await asyncio.gather(*(_look_up(game, tell) for game in games if game.place))
    return [game for game in found if game]


async def _look_up(game: SavedGame, tell: Callable[[str], None]) -> OpenGame | None:
    assert game.place is not None
    (url, code), saved = game.place, game.seat_file.saved
    try:
        async with Server(url, timing=_BRISK) if url else private_server(game.store) as server:
            try:
                return OpenGame(game, await server.look_up(saved.ticket if saved else code))
            except Refused as refusal:
                if refusal.code not in ROOM_GONE:
                    raise
            if saved and (ending := await _ending(server, saved.ticket)):
                tell(ending)
    except (ClientError, CommandError) as error:
        is_in_use = "another server is using it" in str(error)
        tell(
            f"Your game in room {code} "
            + ("is open in another terminal." if is_in_use else f"is out of reach. {error}")
        )
    else:
        game.remove()
    return None


async def _ending(server: Server, ticket: Ticket) -> str | None:
    table = Table(ticket.seat)
    with suppress(ClientError):
        for event in await server.replay(ticket):
            table.apply(event)
    if table.round.result is None or len(table.players) < 2:
        return f"Room {ticket.room_code} has closed."
    if fell_through(table):
        return None
    outcome = wording.outcome(table, ticket.seat, table.round.result)
    return f"Your game in room {ticket.room_code} is over. {outcome}"


def _games_folder() -> Path:
    return data_folder() / "games"
