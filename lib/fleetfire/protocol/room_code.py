"""Room codes: six characters with no 0, O, 1 or I to mistake for each other."""

import hashlib
import re
from typing import NewType

from fleetfire.games.errors import Malformed

RoomCode = NewType("RoomCode", str)

ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
LENGTH = 6

_PATTERN = re.compile(f"[{ALPHABET}]{{{LENGTH}}}")


def is_room_code(text: str) -> bool:
    return _PATTERN.fullmatch(text) is not None


def parse_room_code(text: str) -> RoomCode:
    code = text.strip()
    # Checked before upper-casing, which turns some other letters into ASCII ones.
    if not code.isascii() or not is_room_code(code.upper()):
        raise Malformed("A room code is 6 letters and digits, without 0, O, 1 or I.")
    return RoomCode(code.upper())


def room_code_for(token_hash: str, attempt: int = 0) -> RoomCode:
    """As random as the token, yet the same for every retry of one request, which so finds its own room."""
    digest = hashlib.sha256(f"{token_hash}:{attempt}".encode()).digest()
    return RoomCode("".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[:LENGTH]))
