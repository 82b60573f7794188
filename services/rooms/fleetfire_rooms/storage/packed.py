"""A closed room as one compressed entry. docs/reference/formats.md describes it."""

import zlib
from contextlib import suppress

from msgspec import Raw, Struct, json, msgpack

from fleetfire.clock import Millis
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import Broker, Conflict, Entry, StreamSpec, Usage
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.storage.cache import KeptEvents, Stored
from fleetfire_rooms.storage.changes import Fields
from fleetfire_rooms.storage.records import TooNew, checked_room, reading

PACKED_VERSION = 1
ARCHIVE = StreamSpec("archive", share=0.25)
# Rooms with kept seats. Nothing is dropped from it to make space, since their results may be yet to count.
KEPT = StreamSpec("kept", share=0.07)

# Some twenty rounds. Even if they do not compress at all, they fit in an entry beside the largest state.
EVENT_BYTES_PER_ENTRY = 800_000


class _Packed(Struct, array_like=True):
    version: int
    closed_at: Millis
    deflated: bytes


class _Contents(Struct):
    events: list[Raw]
    # Only in the room's own entry, with how many entries hold earlier events.
    room: Fields | None = None
    earlier_parts: int = 0


class PackedRooms:
    def __init__(self, broker: Broker) -> None:
        self.stream = broker.stream(ARCHIVE)
        self.kept = broker.stream(KEPT)

    async def put(self, room: Room, events: list[str]) -> None:
        """Safe to repeat. The room's own entry comes last, so it is found only when it is whole."""
        *earlier, last = split_events(events)
        code, stream = room.setup.code, self.kept if room.setup.kept else self.stream
        entries: dict[str, object] = {f"{code}-{n}": {"events": part} for n, part in enumerate(earlier)}
        entries[code] = {"events": last, "room": room, "earlier_parts": len(earlier)}
        for key, contents in entries.items():
            packed = _Packed(PACKED_VERSION, room.closed_at or 0, zlib.compress(json.encode(contents)))
            with suppress(Conflict):
                await stream.append(key, msgpack.encode(packed), after=0)

    async def usage(self) -> Usage:
        """What both streams hold. What is free is the archive's, from which alone space can be won."""
        archived = await self.stream.usage()
        return archived._replace(used=archived.used + (await self.kept.usage()).used)

    async def find(self, code: RoomCode) -> Stored | None:
        """Raises `TooNew` or `Damaged`."""
        for stream in (self.stream, self.kept):
            if entry := await stream.last(code):
                break
        else:
            return None
        own, events = _contents(entry), []
        for number in range(own.earlier_parts):
            # Being older, the parts are dropped first.
            if (part := await stream.last(f"{code}-{number}")) is None:
                return None
            events += _contents(part).events
        with reading():
            texts = [bytes(event).decode() for event in events + own.events]
            return Stored(checked_room(own.room or {}), KeptEvents(0, texts))


def closed_at(entry: Entry) -> Millis:
    return _unpack(entry).closed_at


def _unpack(entry: Entry) -> _Packed:
    with reading():
        if (version := msgpack.decode(entry.data)[0]) > PACKED_VERSION:
            raise TooNew(f"closed room version {version}")
        return msgpack.decode(entry.data, type=_Packed)


def _contents(entry: Entry) -> _Contents:
    with reading():
        return json.decode(zlib.decompress(_unpack(entry).deflated), type=_Contents)


def split_events(events: list[str]) -> list[list[Raw]]:
    """Into parts that each fit in an entry."""
    parts: list[list[Raw]] = [[]]
    size = 0
    for event in map(Raw, events):
        size += len(event)
        if size > EVENT_BYTES_PER_ENTRY:
            parts.append([])
            size = len(event)
        parts[-1].append(event)
    return parts
