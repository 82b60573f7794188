"""What must not happen."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple


class Harm(Enum):
    GAME_LOST = "Games lost"
    GAME_DOUBLED = "Games doubled"
    MOVE_LOST = "Accepted moves lost or altered"
    MOVE_DOUBLED = "Moves doubled or invented"
    RESULT_LOST = "Results lost or altered"
    RESULT_DOUBLED = "Results doubled"
    GAP = "Gaps"
    REPEAT = "Repeats"
    TIMED_OUT = "Players timed out"


class Finding(NamedTuple):
    harm: Harm
    # Of the room, or of the tournament.
    code: str
    detail: str


Findings = Iterator[tuple[Harm, str]]
