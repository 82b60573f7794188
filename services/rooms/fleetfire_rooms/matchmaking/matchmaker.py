"""Quick match. A game's queue names one waiting host, and that host's room decides who gets its seat."""

import asyncio
from collections import defaultdict
from contextlib import suppress

from msgspec import json

from fleetfire.clock import Clock
from fleetfire.games.catalog import PRESETS
from fleetfire.protocol.http import CreateRoom
from fleetfire.server.broker import Broker, Conflict, Unavailable
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.messages import Create, Match, Seated
from fleetfire_rooms.matchmaking.queue import MATCHES, MatchQueue, decode_queue
from fleetfire_rooms.opening import Opener
from fleetfire_rooms.room.seating import join_stranger
from fleetfire_rooms.storage.commit import Committer
from fleetfire_rooms.storage.records import TooNew

TURN_SECONDS = 60
# For a host's room that another replica is still opening.
OPENING_MS = 2000
OPENING_POLL_SECONDS = 0.02
# By then the gateway has given up, and a seat would go to someone who is no longer there.
QUEUE_SECONDS = 8


class Matchmaker:
    def __init__(self, broker: Broker, opener: Opener, committer: Committer, clock: Clock) -> None:
        self._clock = clock
        self._queues = broker.stream(MATCHES)
        self._opener = opener
        self._committer = committer
        # Serves a game's requests in the order that they came.
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def match(self, request: Match) -> Seated:
        if request.game not in PRESETS:
            raise TooNew(f"game {request.game}")
        now = asyncio.get_running_loop().time
        came = now()
        async with self._turns[request.game]:
            if now() - came > QUEUE_SECONDS:
                raise Unavailable("The queue for a quick match was too long.")
            return await self._match(request)

    async def _match(self, request: Match) -> Seated:
        player = request.token_hash
        seq, queue = await self._read(request.game)
        while True:
            if sent := queue.recent.get(player):
                if sent.host == player:
                    seated = await self._host(request)
                else:
                    seated = await self._join(sent.host, queue, request)
                if seated:
                    return seated
                queue = queue.without(sent.host)
            queue = queue.with_newcomer(player, self._clock())
            try:
                seq = await self._queues.append(request.game, json.encode(queue), after=seq)
            except Conflict:
                seq, queue = await self._read(request.game)

    async def _host(self, request: Match) -> Seated | None:
        """None if the room took so long to open that its place in line has gone to another."""
        options = CreateRoom(game=request.game, name=request.name, turn_seconds=TURN_SECONDS, verified=True)
        create = Create(request.address, request.token_hash, options.model_dump_json())
        try:
            setup = await self._opener.open(create, quick_match=True)
        except Refusal:
            # So that the next player does not wait for a room that will never open.
            await self._remove_host(request.game, request.token_hash)
            raise
        _, queue = await self._read(request.game)
        if not queue.is_waiting(request.token_hash):
            room = await self._opener.find(request.token_hash)
            if room is None or not room.full:
                return None
        return Seated(setup.code, "host")

    async def _join(self, host: str, queue: MatchQueue, request: Match) -> Seated | None:
        """None if that host is no longer to be had."""
        open_by = queue.waiting.at + OPENING_MS if queue.waiting and queue.is_waiting(host) else 0
        while (room := await self._opener.find(host)) is None:
            if self._clock() > open_by:
                return None
            await asyncio.sleep(OPENING_POLL_SECONDS)
        code = room.setup.code
        try:
            stored = await self._committer.change(
                code, lambda room, context: join_stranger(room, request.token_hash, request.name, context)
            )
        except Refusal:
            return None
        if stored.room.closed:
            return None
        await self._remove_host(request.game, host)
        return Seated(code, "guest")

    async def _remove_host(self, game: str, host: str) -> None:
        """This only saves time: the next request would find out for itself that the host is not to be had."""
        with suppress(Conflict, Unavailable):
            seq, queue = await self._read(game)
            if queue.is_waiting(host):
                await self._queues.append(game, json.encode(queue.without(host)), after=seq)

    async def _read(self, game: str) -> tuple[int, MatchQueue]:
        entry = await self._queues.last(game)
        return (entry.seq, decode_queue(entry.data)) if entry else (0, MatchQueue())
