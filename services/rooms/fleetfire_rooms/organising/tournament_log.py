"""Every tournament's newest record, and the one way in which it changes: read, decide, and append after."""

import asyncio
import zlib
from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakValueDictionary

from msgspec import json, msgpack

from fleetfire.games.catalog import PRESETS, stored_referee
from fleetfire.protocol.features import FEATURES
from fleetfire.protocol.room_code import RoomCode, is_room_code
from fleetfire.server.broker import Broker, Conflict, StreamSpec, Unavailable
from fleetfire.server.refusal import Refusal
from fleetfire_rooms.organising.telemetry import note_change
from fleetfire_rooms.storage.commit import MAX_ATTEMPTS
from fleetfire_rooms.storage.records import Damaged, TooNew, reading
from fleetfire_rooms.tournament.state import TournamentState

TOURNAMENT_VERSION = 1
# Each record is the whole state, of 10 KB at most, so only the newest is kept.
TOURNAMENTS = StreamSpec("tournaments", latest_only=True)


class _Record(NamedTuple):
    seq: int
    data: bytes
    tournament: TournamentState


def no_such_tournament() -> Refusal:
    return Refusal("no-such-room", "There is no tournament with that code. It may have expired.")


class TournamentLog:
    def __init__(self, broker: Broker) -> None:
        self._stream = broker.stream(TOURNAMENTS)
        # It saves decoding, and never a reading.
        self._decoded: dict[RoomCode, _Record] = {}
        self._turns = WeakValueDictionary[RoomCode, asyncio.Lock]()

    async def codes(self) -> set[RoomCode]:
        codes = {RoomCode(key) for key in await self._stream.keys() if is_room_code(key)}
        self._decoded = {code: record for code, record in self._decoded.items() if code in codes}
        return codes

    async def find(self, code: RoomCode) -> TournamentState | None:
        """The same object for as long as it has not changed. Raises `TooNew` or `Damaged`."""
        record = await self._read(code)
        return record.tournament if record else None

    async def create(self, tournament: TournamentState) -> None:
        """Raises `Conflict` if its code is in use."""
        await self._stream.append(tournament.terms.code, _encode(tournament), after=0)
        note_change(None, tournament)

    async def change(
        self, code: RoomCode, decide: Callable[[TournamentState], TournamentState]
    ) -> TournamentState:
        """`decide` may run again. One replica's changes take turns, or 32 entrants would race each other."""
        async with self._turns.setdefault(code, asyncio.Lock()):
            for _ in range(MAX_ATTEMPTS):
                if (before := await self._read(code)) is None:
                    raise no_such_tournament()
                if (after := decide(before.tournament)) == before.tournament:
                    return before.tournament
                data = _encode(after)
                try:
                    seq = await self._stream.append(code, data, after=before.seq)
                except Conflict:
                    continue
                self._decoded[code] = _Record(seq, data, after)
                note_change(before.tournament, after)
                return after
        raise Unavailable(f"Tournament {code} is changing too fast.")

    async def purge(self, code: RoomCode) -> None:
        await self._stream.purge(code)

    async def _read(self, code: RoomCode) -> _Record | None:
        if (entry := await self._stream.last(code)) is None:
            return None
        known = self._decoded.get(code)
        tournament = known.tournament if known and known.data == entry.data else _decode(entry.data)
        record = self._decoded[code] = _Record(entry.seq, entry.data, tournament)
        return record


def _encode(tournament: TournamentState) -> bytes:
    return msgpack.encode((TOURNAMENT_VERSION, zlib.compress(json.encode(tournament), 1)))


def _decode(data: bytes) -> TournamentState:
    try:
        with reading():
            version, *fields = msgpack.decode(data)
            if version > TOURNAMENT_VERSION:
                raise TooNew(f"tournament version {version}")
            tournament = json.decode(zlib.decompress(fields[0]), type=TournamentState)
            if tournament.terms.game not in PRESETS:
                raise TooNew(f"game {tournament.terms.game}")
            if lacking := set(tournament.terms.requires) - FEATURES:
                raise TooNew(f"features {sorted(lacking)}")
            stored_referee(tournament.terms.game, tournament.terms.rules)
            return tournament
    except Damaged as damage:
        damage.detail = "The server's copy of this tournament is damaged, so it cannot go on."
        raise
