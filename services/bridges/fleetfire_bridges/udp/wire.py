"""The datagrams. They look like Python values, and are only ever matched against patterns."""

import re
from dataclasses import dataclass
from enum import Enum
from string import ascii_uppercase

from fleetfire.games.board import Cell

MAX_BYTES = 1024

CONNECT = "connect"
SHOOT = "shoot"
WAIT = "wait"
WINNER = "winner"
END = "end"
INVALID = "ERROR, Invalid message"
FULL = "ERROR, Server is full"

# `(5,10)` or `['5', ' 10']`.
_NUMBER = r"""[ '"]*([0-9]{1,2})[ '"]*"""
_CELL = rf"[(\[]{_NUMBER},{_NUMBER}[)\]]"
# The sender's address and room are in these too. We know both better than it does.
_SHOT = re.compile(rf"shoots? *{_CELL} *(?:;.*)?")
_RESULT = re.compile(rf"result;(True|False);from;[^;]*;coord; *{_CELL}")


class Word(Enum):
    CONNECT = CONNECT
    CONCEDE = "end_you_won"
    END = END


@dataclass(frozen=True)
class Shot:
    cell: Cell


@dataclass(frozen=True)
class Result:
    cell: Cell
    hit: bool


Message = Word | Shot | Result

_WORDS = {word.value: word for word in Word}


def parse(datagram: bytes) -> Message | None:
    if len(datagram) > MAX_BYTES:
        return None
    try:
        text = datagram.decode().strip()
    except UnicodeDecodeError:
        return None
    if (shot := _SHOT.fullmatch(text)) and (cell := _cell(shot[1], shot[2])):
        return Shot(cell)
    if (result := _RESULT.fullmatch(text)) and (cell := _cell(result[2], result[3])):
        return Result(cell, hit=result[1] == "True")
    return _WORDS.get(text)


def start(room: str, *, first: bool) -> str:
    return f"start;{room};{SHOOT if first else WAIT}"


def check(room: str, cell: Cell) -> str:
    column, row = _numbers(cell)
    return f"check['{column}', '{row}'];{room}"


def update(room: str, cell: Cell, *, hit: bool) -> str:
    column, row = _numbers(cell)
    # Unlike `check`, it has a space inside the second pair of quotes.
    return f"update;['{column}', ' {row}'];{hit};{room}"


def _cell(column: str, row: str) -> Cell | None:
    return f"{ascii_uppercase[int(row) - 1]}{int(column)}" if 1 <= int(row) <= len(ascii_uppercase) else None


def _numbers(cell: Cell) -> tuple[int, int]:
    return int(cell[1:]), ascii_uppercase.index(cell[0]) + 1
