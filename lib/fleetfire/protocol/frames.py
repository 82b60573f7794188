"""Protocol v2: what a client sends, and the server's frames that are not events."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints
from pydantic_core import from_json

from fleetfire.games import moves
from fleetfire.games.model import OR_NEWER, Model
from fleetfire.games.seats import Seat
from fleetfire.protocol.framing import MAX_INTEGER, ErrorCode, by_type, parse_strictly
from fleetfire.protocol.text import Text

Count = Annotated[int, Field(ge=0, le=MAX_INTEGER)]


class _Frame(Model):
    v: Literal[2] = 2


class Hello(_Frame):
    type: Literal["HELLO"] = "HELLO"
    token: str | None = Field(default=None, repr=False)
    """None: watch."""
    since: Count = 0
    """The last `n` seen."""
    client: Annotated[str, StringConstraints(min_length=1, max_length=64)] | None = None
    """Random for each instance of a client."""
    attempt: Count | None = None
    """Rises with each connection of that instance."""


class Ping(_Frame):
    type: Literal["PING"] = "PING"


class _Command(_Frame):
    id: Annotated[int, Field(ge=1, le=MAX_INTEGER)]


class Ready(moves.Ready, _Command):
    type: Literal["READY"] = "READY"


class Fire(moves.Fire, _Command):
    type: Literal["FIRE"] = "FIRE"


class Report(moves.Report, _Command):
    type: Literal["REPORT"] = "REPORT"


class Draw(moves.Draw, _Command):
    type: Literal["DRAW"] = "DRAW"


class Reveal(moves.Reveal, _Command):
    type: Literal["REVEAL"] = "REVEAL"


class Chat(_Command):
    type: Literal["CHAT"] = "CHAT"
    text: Text


class Resign(_Command):
    type: Literal["RESIGN"] = "RESIGN"


class Rematch(_Command):
    type: Literal["REMATCH"] = "REMATCH"


class Leave(_Command):
    type: Literal["LEAVE"] = "LEAVE"


class Limits(Model):
    messages_per_second: float
    message_burst: int


class Welcome(_Frame):
    type: Literal["WELCOME"] = "WELCOME"
    seat: Seat | None
    head: int
    last_id: int
    now: int
    limits: Limits


class Pong(_Frame):
    type: Literal["PONG"] = "PONG"


class Outage(_Frame):
    """The server cannot take moves for now. It keeps the game, and lets no clock run out."""

    type: Literal["OUTAGE"] = "OUTAGE"
    over: bool


class Error(_Frame):
    type: Literal["ERROR"] = "ERROR"
    id: int | None
    """The refused command's, if it had a readable one."""
    code: Annotated[ErrorCode, OR_NEWER]
    detail: str
    retry_after_ms: int | None = None


Command = Ready | Fire | Report | Draw | Reveal | Chat | Resign | Rematch | Leave
ClientFrame = Hello | Ping | Command
Notice = Welcome | Pong | Outage | Error

_CLIENT_FRAMES: dict[str, type[ClientFrame]] = by_type(ClientFrame)
_COMMANDS: dict[str, type[Command]] = by_type(Command)


def parse_client_frame(text: str) -> ClientFrame:
    """Raises `FrameError`."""
    return parse_strictly(text, 2, _CLIENT_FRAMES)


def parse_command(text: str) -> Command:
    """Raises `FrameError`."""
    return parse_strictly(text, 2, _COMMANDS)


def id_in(text: str) -> int | None:
    """The `id` to answer a refused frame with, however wrong the rest of it is."""
    try:
        command_id = from_json(text).get("id")
    except (ValueError, AttributeError):
        return None
    return command_id if type(command_id) is int and 0 < command_id <= MAX_INTEGER else None
