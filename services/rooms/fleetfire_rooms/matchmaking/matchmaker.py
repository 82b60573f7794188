"""Quick match. A game's queue names who waits, and that host's room decides who gets its seat."""

import asyncio
from collections import defaultdict
from contextlib import suppress

from fleetfire.clock import Clock
from fleetfire.games.catalog import PRESETS
from fleetfire.protocol.http import CreateRoom
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import Broker, Conflict, Unavailable
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.messages import Create, Match, Seated
from fleetfire_rooms.matchmaking.entries import Entries
from fleetfire_rooms.matchmaking.queue import QUEUE_VERSION, MatchQueue
from fleetfire_rooms.opening import Opener
from fleetfire_rooms.room.strangers import awaits_stranger, join_stranger, withdraw
from fleetfire_rooms.room.timeouts import NO_SHOW_MS
from fleetfire_rooms.storage.commit import Committer
from fleetfire_rooms.storage.records import Damaged, TooNew
from fleetfire_rooms.storage.room_log import RoomLog

TURN_SECONDS = 60
# For a host's room that another replica is still opening.
OPENING_MS = 2000
OPENING_POLL_SECONDS = 0.02
# By then the gateway has given up, and a seat would go to someone who is no longer there.
QUEUE_SECONDS = 8
# Only hosts that share a client wait together. This is more tabs than a person opens.
MOST_WAITING = 16


class Matchmaker:
    def __init__(
        self, broker: Broker, log: RoomLog, opener: Opener, committer: Committer, clock: Clock
    ) -> None:
        self._clock = clock
        self._queues = Entries(broker, MatchQueue, QUEUE_VERSION)
        self._log = log
        self._opener = opener
        self._committer = committer
        # Serves a game's requests in the order that they came.
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def match(self, request: Match, came: float) -> Seated:
        """`came` is by the event loop's clock."""
        if request.game not in PRESETS:
            raise TooNew(f"game {request.game}")
        async with self._turns[request.game]:
            if asyncio.get_running_loop().time() - came > QUEUE_SECONDS:
                raise Unavailable("The queue for a quick match was too long.")
            return await self._match(request)

    async def give_up(self, code: RoomCode, player: str) -> bool:
        """Close the match that a player has backed out of. False if it is too late: the match has begun."""
        try:
            stored = await self._committer.change(code, lambda room, context: withdraw(room, player, context))
        except Refusal:
            return True
        await self._remove_host(stored.room.setup.game, player)
        return not stored.room.has_begun

    async def count_waiting(self) -> dict[str, int]:
        return dict(zip(PRESETS, await asyncio.gather(*map(self._count_waiting, PRESETS)), strict=True))

    async def _count_waiting(self, game: str) -> int:
        _, queue = await self._queues.read(game)
        rooms = [await self._opener.find(place.host) for place in queue.hosts]
        return sum(room is not None and awaits_stranger(room, self._clock()) for room in rooms)

    async def _match(self, request: Match) -> Seated:
        player, in_front = request.token_hash, await self._fell_through(request.after)
        seq, queue = await self._queues.read(request.game)
        while True:
            if sent := queue.recent.get(player):
                if sent.host == player:
                    seated = await self._host(request)
                else:
                    seated = await self._join(sent.host, queue, request)
                if seated:
                    return seated
                queue = queue.without(sent.host)
            if len(queue.hosts) >= MOST_WAITING and not queue.host_for(request.client):
                queue = await self._with_a_place_free(queue)
            queue = queue.with_newcomer(player, self._clock(), request.client, in_front=in_front)
            try:
                seq = await self._queues.write(request.game, queue, after=seq)
            except Conflict:
                seq, queue = await self._queues.read(request.game)

    async def _fell_through(self, code: RoomCode | None) -> bool:
        """Who asks is not checked: a place in front passes only hosts that share the asker's client."""
        with suppress(Damaged):
            stored = await self._log.find(code) if code else None
            return stored is not None and stored.room.closing == "no_show"
        return False

    async def _with_a_place_free(self, queue: MatchQueue) -> MatchQueue:
        for place in queue.hosts:
            room = await self._opener.find(place.host)
            if (room.closed or room.full) if room else self._clock() > place.at + OPENING_MS:
                queue = queue.without(place.host)
        if len(queue.hosts) >= MOST_WAITING:
            detail = f"You are already waiting for this game {MOST_WAITING} times over. Cancel one first."
            raise Refusal("rate-limited", detail, NO_SHOW_MS, limit="waiting_per_client")
        return queue

    async def _host(self, request: Match) -> Seated | None:
        """None if the room took so long to open that its place in line has gone to another."""
        options = CreateRoom(game=request.game, name=request.name, turn_seconds=TURN_SECONDS, verified=True)
        create = Create(request.address, request.token_hash, options.model_dump_json())
        try:
            setup = await self._opener.open(create, quick_match=True, says_bot=request.bot)
        except Refusal:
            # So that the next player does not wait for a room that will never open.
            await self._remove_host(request.game, request.token_hash)
            raise
        _, queue = await self._queues.read(request.game)
        if not queue.place_of(request.token_hash):
            room = await self._opener.find(request.token_hash)
            if room is None or not room.full:
                return None
        return Seated(setup.code, "host")

    async def _join(self, host: str, queue: MatchQueue, request: Match) -> Seated | None:
        """None if that host is no longer to be had."""
        open_by = place.at + OPENING_MS if (place := queue.place_of(host)) else 0
        while (room := await self._opener.find(host)) is None:
            if self._clock() > open_by:
                return None
            await asyncio.sleep(OPENING_POLL_SECONDS)
        code = room.setup.code
        try:
            stored = await self._committer.change(
                code,
                lambda room, context: join_stranger(
                    room, request.token_hash, request.name, context, says_bot=request.bot
                ),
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
            seq, queue = await self._queues.read(game)
            if queue.place_of(host):
                await self._queues.write(game, queue.without(host), after=seq)
