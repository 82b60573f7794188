"""What a run leaves behind to be judged. Times are `time.monotonic()`."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from benchmarks.chaos.schedule import Kind

Json = dict[str, Any]


class Frame(NamedTuple):
    at: float
    text: str


@dataclass
class RecordedSocket:
    """Every text frame of one socket, before the client has had a chance to drop any."""

    sent: list[Frame] = field(default_factory=list)
    received: list[Frame] = field(default_factory=list)


@dataclass
class RecordedGame:
    code: str
    # Each seat's sockets, oldest first. The AI's seat is played in another process, and is not here.
    seats: dict[str, list[RecordedSocket]] = field(default_factory=dict)
    began: float = 0
    ended: float | None = None
    # Why a client gave up, if one did.
    failure: str | None = None
    # When the players of a relaxed game came back from each break.
    returns: list[float] = field(default_factory=list)
    in_tournament: bool = False


class Injection(NamedTuple):
    """A fault that was injected, and the time up to the next one."""

    target: str
    kind: Kind
    at: float
    until: float
    # What chance chose, such as the victim.
    detail: str = ""


@dataclass
class Evidence:
    games: list[RecordedGame]
    injections: list[Injection]
    # Each room's records in the order of the stream, by its code.
    log: dict[str, list[Json]]
    pause_seconds: float
    # As the server described each at its end.
    tournaments: list[Json] = field(default_factory=list)
    # Requests over HTTP that failed, and were made again.
    retries: int = 0
    # Tracebacks in the servers' logs, processes that would not stop, and requests refused for good.
    complaints: list[str] = field(default_factory=list)
