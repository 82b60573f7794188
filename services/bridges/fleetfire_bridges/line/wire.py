"""What the page sends, and what it is told."""

from string import ascii_uppercase
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, StrictInt

from fleetfire.games.board import Cell

ReplyKind = Literal[
    "INITIALIZE", "VALID_START_NODE", "INVALID_START_NODE", "VALID_END_NODE", "INVALID_END_NODE", "GAME_OVER"
]


class Node(BaseModel):
    x: StrictInt
    y: StrictInt

    @classmethod
    def at(cls, dot: Cell) -> Self:
        return cls(x=int(dot[1:]) - 1, y=ascii_uppercase.index(dot[0]))

    @property
    def dot(self) -> Cell | None:
        """None if no board could have it."""
        if 0 <= self.x < len(ascii_uppercase) and 0 <= self.y < len(ascii_uppercase):
            return f"{ascii_uppercase[self.y]}{self.x + 1}"
        return None


class Frame(BaseModel):
    id: StrictInt
    msg: str
    body: Any = None


class PageReply(NamedTuple):
    msg: ReplyKind
    heading: str
    message: str
    line: tuple[Cell, Cell] | None = None

    def fields(self) -> dict[str, Any]:
        line = None
        if self.line is not None:
            start, end = (Node.at(dot).model_dump() for dot in self.line)
            line = {"start": start, "end": end}
        return {"msg": self.msg, "body": {"newLine": line, "heading": self.heading, "message": self.message}}
