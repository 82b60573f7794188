"""The stored form of one step of a room. docs/reference/formats.md describes both of its versions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from operator import sub
from typing import Any

from msgspec import Raw, Struct, convert, json

from fleetfire.games.catalog import PRESETS
from fleetfire.protocol.features import FEATURES
from fleetfire.server.broker import StreamSpec
from fleetfire.server.refusal import Refusal
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.storage.changes import Fields, apply

RECORD_VERSION = 2

# It has no `max_age`, which would delete a long game's first records first. A room is purged when it closes.
ROOM_LOG = StreamSpec("rooms", share=0.5)

# How many earlier records each one points to, which is how many a reading can fetch at once.
TRAIL_LENGTH = 12


class Snapshot(Struct, frozen=True, array_like=True):
    """Marks a record that holds the whole state."""

    # The record that holds the room's setup, or 0 for this one.
    setup_seq: int
    bytes_before: int


class Record(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    version: int
    # 1 for a room's first record, and one more for each after it.
    revision: int
    # The sequence number of the record before this one, and then how much lower each earlier one's is.
    trail: tuple[int, ...]
    events: list[Raw]
    # What this step changed. In a snapshot, all of the state.
    state: Fields
    snapshot: Snapshot | None = None

    @property
    def earlier_seqs(self) -> list[int]:
        return list(accumulate(self.trail, sub))

    @property
    def event_texts(self) -> list[str]:
        return [bytes(event).decode() for event in self.events]


class _RecordV1(Struct):
    version: int
    revision: int
    trail: tuple[int, ...]
    events: list[Raw]
    room: Fields


class TooNew(Exception):
    """A later release wrote this, and must be the one to read it."""


class Damaged(Refusal):
    """No release could read what is stored. To its players the room is gone."""

    def __init__(self, why: str) -> None:
        super().__init__("no-such-room", "The server's copy of this room is damaged, so it cannot go on.")
        self.why = why


@contextmanager
def reading() -> Iterator[None]:
    """Stored bytes can be wrong in any way, and so can fail with any error."""
    try:
        yield
    except (TooNew, Damaged):
        raise
    except Exception as error:
        raise Damaged(f"{type(error).__name__}: {error}"[:200]) from None


encode_record = json.Encoder().encode


def decode_record(data: bytes) -> Record:
    """Raises `TooNew` or `Damaged`."""
    with reading():
        is_object = data.startswith(b"{")
        # The version first, because a later one may have any shape.
        fields: Any = json.decode(data, type=dict[str, Raw] if is_object else list[Raw])
        version = json.decode(fields["version" if is_object else 0], type=int)
        if version > RECORD_VERSION:
            raise TooNew(f"record version {version}")
        if not is_object:
            return json.decode(data, type=Record)
        old = json.decode(data, type=_RecordV1)
        trail = (*old.trail[:1], *map(sub, old.trail, old.trail[1:]))
        # No sum of its bytes was kept, but each of a room's records was about as large as the next.
        snapshot = Snapshot(0, bytes_before=(old.revision - 1) * len(data))
        return Record(old.version, old.revision, trail, old.events, old.room, snapshot)


def room_from(records: Sequence[Record], with_setup: Record) -> Room:
    """The room after these records, of which the first is a snapshot."""
    with reading():
        state = records[0].state | {"setup": with_setup.state["setup"]}
        for record in records[1:]:
            apply(state, record.state)
        return checked_room(state)


def checked_room(state: Fields) -> Room:
    """Rules that do not parse must fail here, and not in a loop over all rooms."""
    if (game := state["setup"]["game"]) not in PRESETS:
        raise TooNew(f"game {game}")
    if lacking := set(state["setup"].get("requires", ())) - FEATURES:
        raise TooNew(f"features {sorted(lacking)}")
    room = convert(state, Room)
    room.referee.verdict(room.position)
    return room
