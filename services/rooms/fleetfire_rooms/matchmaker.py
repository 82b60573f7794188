"""Quick match. One record for each game says who is waiting, and compare-and-set pairs them off."""

import asyncio
from collections import defaultdict
from contextlib import suppress

from msgspec import Struct, json
from msgspec.structs import replace

from fleetfire.broker import Broker, Conflict, StreamSpec
from fleetfire.clock import Clock, Millis
from fleetfire.games.catalog import PRESETS
from fleetfire.link.messages import Create, Match, Refusal, Seated
from fleetfire.protocol.http import CreateRoom
from fleetfire_rooms.keeper import Keeper
from fleetfire_rooms.opener import Opener
from fleetfire_rooms.records import TooNew
from fleetfire_rooms.room.seating import join_stranger

LINEUP_VERSION = 1
# Nobody waits for longer than a room lives.
MATCHES = StreamSpec("matches", latest_only=True, max_age_seconds=3600)

TURN_SECONDS = 60
# More than can be matched in the few seconds for which a gateway retries a request.
REMEMBERED = 200
# For a host's room that another replica is still opening.
OPENING_MS = 2000
OPENING_POLL_SECONDS = 0.02


class Lineup(Struct, frozen=True):
    """Players go by the hashes of their tokens."""

    version: int
    waiting: str | None
    # The host that each recent request was given, which may be itself. A retry finds its seat by this.
    hosts: dict[str, str]
    # When the newest host was put in line.
    since: Millis = 0


class Matchmaker:
    def __init__(self, broker: Broker, opener: Opener, keeper: Keeper, clock: Clock) -> None:
        self._clock = clock
        self._lineups = broker.stream(MATCHES)
        self._opener = opener
        self._keeper = keeper
        # Serves a game's requests in the order that they came.
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def match(self, request: Match) -> Seated:
        if request.game not in PRESETS:
            raise TooNew(f"game {request.game}")
        async with self._turns[request.game]:
            seq, lineup = await self._read(request.game)
            while True:
                host = lineup.hosts.get(request.token_hash)
                if host == request.token_hash:
                    return await self._host(request)
                if host is not None and (seated := await self._join(host, lineup.since, request)):
                    return seated
                lineup = _with_newcomer(lineup, request.token_hash, self._clock())
                try:
                    seq = await self._lineups.append(request.game, json.encode(lineup), after=seq)
                except Conflict:
                    seq, lineup = await self._read(request.game)

    async def _read(self, game: str) -> tuple[int, Lineup]:
        entry = await self._lineups.last(game)
        if entry is None:
            return 0, Lineup(LINEUP_VERSION, None, {})
        lineup = json.decode(entry.data, type=Lineup)
        if lineup.version > LINEUP_VERSION:
            raise TooNew(f"line-up version {lineup.version}")
        return entry.seq, lineup

    async def _host(self, request: Match) -> Seated:
        options = CreateRoom(game=request.game, name=request.name, turn_seconds=TURN_SECONDS, verified=True)
        create = Create(request.address, request.token_hash, options.model_dump_json())
        try:
            return Seated(await self._opener.open(create, quick_match=True), "host")
        except Refusal:
            # So that the next player does not wait for a room that will never open.
            seq, lineup = await self._read(request.game)
            if lineup.waiting == request.token_hash:
                with suppress(Conflict):
                    await self._lineups.append(
                        request.game, json.encode(replace(lineup, waiting=None)), after=seq
                    )
            raise

    async def _join(self, host: str, since: Millis, request: Match) -> Seated | None:
        """None if that host is no longer to be had."""
        while (code := await self._opener.find(host)) is None:
            if self._clock() - since > OPENING_MS:
                return None
            await asyncio.sleep(OPENING_POLL_SECONDS)
        try:
            stored = await self._keeper.change(
                code, lambda room, moment: join_stranger(room, request.token_hash, request.name, moment)
            )
        except Refusal:
            return None
        return None if stored.room.closed else Seated(code, "guest")


def _with_newcomer(lineup: Lineup, newcomer: str, now: Millis) -> Lineup:
    hosts = dict(list(lineup.hosts.items())[1 - REMEMBERED :]) | {newcomer: lineup.waiting or newcomer}
    if lineup.waiting:
        return Lineup(LINEUP_VERSION, None, hosts, lineup.since)
    return Lineup(LINEUP_VERSION, newcomer, hosts, now)
