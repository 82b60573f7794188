"""What a run leaves behind to be judged. Times are `time.monotonic()`."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

Json = dict[str, Any]


class Frame(NamedTuple):
    at: float
    text: str


@dataclass
class SocketTape:
    """Every text frame of one socket, before the client has had a chance to drop any."""

    sent: list[Frame] = field(default_factory=list)
    received: list[Frame] = field(default_factory=list)


@dataclass
class GameTape:
    code: str
    # Each seat's sockets, oldest first. The AI's seat is played in another process, and is not here.
    seats: dict[str, list[SocketTape]] = field(default_factory=dict)
    began: float = 0
    ended: float | None = None
    # Why a client gave up, if one did.
    failure: str | None = None


class Blow(NamedTuple):
    """A fault that was dealt, and the time up to the next one."""

    target: str
    signal: str
    at: float
    until: float


@dataclass
class Evidence:
    games: list[GameTape]
    blows: list[Blow]
    # Each room's records in the order of the stream, by its code.
    log: dict[str, list[Json]]
    pause_seconds: float
    # Rooms whose create or join got no answer, so that no game began in them.
    false_starts: int = 0
