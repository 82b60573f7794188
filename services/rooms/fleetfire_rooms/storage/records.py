"""The stored form of one step of a room: its events, and the state that they led to."""

from msgspec import DecodeError, Raw, Struct, json

from fleetfire.games.catalog import PRESETS
from fleetfire.server.broker import StreamSpec
from fleetfire_rooms.room.state import Room

RECORD_VERSION = 1

# It has no `max_age`, which would delete a long game's first records first. The reaper purges it.
ROOM_LOG = StreamSpec("rooms")

# How many earlier records each one points to, which is how many a catch-up can fetch at once.
TRAIL_LENGTH = 12


class Record(Struct, frozen=True):
    version: int
    # 1 for a room's first record, and one more for each after it.
    revision: int
    # The sequence numbers of the records before this one, newest first.
    trail: tuple[int, ...]
    events: list[Raw]
    room: Room


class TooNew(Exception):
    """A later release wrote this, and must be the one to read it."""


_decode = json.Decoder(Record).decode
encode_record = json.Encoder().encode


def decode_record(data: bytes) -> Record:
    try:
        record = _decode(data)
    except DecodeError as error:
        raise TooNew(str(error)) from None
    if record.version > RECORD_VERSION or record.room.setup.game not in PRESETS:
        raise TooNew(f"record version {record.version}, game {record.room.setup.game}")
    return record


def events_of(record: Record) -> list[str]:
    return [bytes(event).decode() for event in record.events]
