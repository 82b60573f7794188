"""Reading a stream from end to end."""

from collections.abc import AsyncIterator

from fleetfire.server.broker.interface import Entry, Stream


async def each_entry(stream: Stream, key: str | None = None, *, start: int = 1) -> AsyncIterator[Entry]:
    """Of one key, or of all, oldest first. Each is a read of its own, so the stream may change meanwhile."""
    while entry := await stream.first(key, start=start):
        yield entry
        start = entry.seq + 1
