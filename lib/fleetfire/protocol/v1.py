"""Protocol v1. It is frozen: its clients abort on one unknown field or type."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from fleetfire.games.model import Model
from fleetfire.protocol.framing import ErrorCode, by_type, parse_strictly
from fleetfire.protocol.text import Detail, Text

Seq = Annotated[int, Field(ge=1, le=2**31 - 1)]


class _Frame(Model):
    v: Literal[1] = 1


class Hello(_Frame):
    type: Literal["HELLO"] = "HELLO"


class Ready(_Frame):
    type: Literal["READY"] = "READY"


class Quit(_Frame):
    type: Literal["QUIT"] = "QUIT"


class Shot(_Frame):
    type: Literal["SHOT"] = "SHOT"
    seq: Seq
    coord: Annotated[str, StringConstraints(pattern=r"^[A-J]([1-9]|10)$")]


class Result(_Frame):
    type: Literal["RESULT"] = "RESULT"
    seq: Seq
    outcome: Literal["MISS", "HIT", "SUNK", "GAME_OVER"]
    ship: Literal["CARRIER", "BATTLESHIP", "CRUISER", "SUBMARINE", "PATROL_BOAT"] | None = None

    @model_validator(mode="after")
    def _names_the_sunk_ship(self) -> Self:
        if (self.ship is None) == (self.outcome in ("SUNK", "GAME_OVER")):
            raise ValueError("ship comes with SUNK and GAME_OVER, and with nothing else")
        return self


class Chat(_Frame):
    type: Literal["CHAT"] = "CHAT"
    text: Text


class Error(_Frame):
    type: Literal["ERROR"] = "ERROR"
    code: ErrorCode
    detail: Detail | None = None


Frame = Hello | Ready | Quit | Shot | Result | Chat | Error

_FRAMES: dict[str, type[Frame]] = by_type(Frame)


def frame_from(fields: dict[str, Any]) -> Frame:
    """A frame that was checked when it came in."""
    return _FRAMES[fields["type"]].model_validate(fields)


def parse_frame(text: str) -> Frame:
    """Raises `FrameError`."""
    return parse_strictly(text, 1, _FRAMES)
