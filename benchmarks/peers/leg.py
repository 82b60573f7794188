"""What the benchmark needs from each contender."""

from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Protocol

from devtools import Process, free_port
from devtools.probes import fetch


class Unsound(Exception):
    """The run proves nothing, so it gives no figures."""


class Leg(Protocol):
    """Running servers, and players for them."""

    @property
    def pids(self) -> Mapping[str, int]:
        """Every server-side process, by name."""

    def answered(self) -> int:
        """All the shots answered so far, by the server's own count."""

    async def seat(self, rooms: int) -> None:
        """Open this many more rooms, each with two sockets and ready for its first shot."""

    async def play(self, seconds: float) -> list[float]:
        """Fire flat out in every room, and let the last shots land. Gives the seconds that each shot took."""

    async def leave(self) -> None:
        """Close every room."""


# Takes a folder for the servers' files and logs.
StartLeg = Callable[[Path], AbstractAsyncContextManager[Leg]]


class PeerServer(Process):
    """It is given its port as its last argument, and counts its shots at `/answered`."""

    def __init__(
        self, name: str, command: list[str | Path], directory: Path, env: dict[str, str] | None = None
    ) -> None:
        self.port = free_port()
        super().__init__(name, [*command, self.port], directory=directory, env=env)

    @property
    def ready(self) -> bool:
        return bool(fetch(self.port, "/answered")[0] == 200)

    def answered(self) -> int:
        return int(fetch(self.port, "/answered", timeout=30)[1])
