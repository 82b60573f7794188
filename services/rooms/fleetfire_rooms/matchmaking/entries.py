"""The stream `matches`. It has a queue under each game, and a request under each asker's token hash."""

from typing import Generic, TypeVar

from msgspec import DecodeError, Struct, json

from fleetfire.server.broker import Broker, StreamSpec
from fleetfire_rooms.storage.records import TooNew

# Nobody waits for longer than a room lives.
KEPT_SECONDS = 3600
MATCHES = StreamSpec("matches", latest_only=True, max_age_seconds=KEPT_SECONDS)

S = TypeVar("S", bound=Struct)


class _Versioned(Struct):
    version: int


def decode_entry(data: bytes, kind: type[S], newest_version: int) -> S:
    """One that is damaged counts as empty, and the next request writes over it."""
    try:
        # The version first, because a later one may have any shape.
        version = json.decode(data, type=_Versioned).version
        if version > newest_version:
            raise TooNew(f"{kind.__name__} version {version}")
        return json.decode(data, type=kind)
    except (DecodeError, UnicodeDecodeError):
        return kind()


class Entries(Generic[S]):
    """The entries of one kind. One that is missing has that kind's defaults."""

    def __init__(self, broker: Broker, kind: type[S], newest_version: int) -> None:
        self._stream = broker.stream(MATCHES)
        self._kind = kind
        self._newest_version = newest_version

    async def read(self, key: str) -> tuple[int, S]:
        entry = await self._stream.last(key)
        if entry is None:
            return 0, self._kind()
        return entry.seq, decode_entry(entry.data, self._kind, self._newest_version)

    async def write(self, key: str, value: S, *, after: int | None) -> int:
        """Raises `Conflict` if it has been written since it was read as `after`."""
        return await self._stream.append(key, json.encode(value), after=after)
