"""What has become of each request for a quick match, so that it can be repeated or withdrawn at any point."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from fleetfire.clock import Clock
from fleetfire.games.seats import Seat
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import Broker, Conflict
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.messages import Match, Seated, Withdraw
from fleetfire_rooms.limits.per_minute import JustSpent
from fleetfire_rooms.limits.shared import SharedLimits
from fleetfire_rooms.matchmaking.entries import KEPT_SECONDS, Entries
from fleetfire_rooms.matchmaking.matchmaker import Matchmaker
from fleetfire_rooms.room.state import Room

SEARCH_VERSION = 1
RENEW_SECONDS = KEPT_SECONDS / 6


class Search(Struct, frozen=True):
    version: int = SEARCH_VERSION
    # None until the request has come.
    game: str | None = None
    seat: tuple[RoomCode, Seat] | None = None
    withdrawn: bool = False


class Searches:
    """A seat is written down before it is given. So of a request and its withdrawal, the later frees it."""

    def __init__(
        self,
        broker: Broker,
        matchmaker: Matchmaker,
        limits: SharedLimits,
        own_rooms: Callable[[], Iterable[Room]],
        clock: Clock,
    ) -> None:
        self._searches = Entries(broker, Search, SEARCH_VERSION)
        self._matchmaker = matchmaker
        self._limits = limits
        self._own_rooms = own_rooms
        self._clock = clock

    async def match(self, request: Match) -> Seated:
        came = asyncio.get_running_loop().time()
        return await self._limits.twins.in_turn(request.token_hash, lambda: self._match(request, came))

    async def withdraw(self, request: Withdraw) -> None:
        player = request.token_hash
        while True:
            seq, search = await self._searches.read(player)
            if search == Search():
                await self._limits.count_request(request.address)
            if search.withdrawn or (
                search.seat and not await self._matchmaker.give_up(search.seat[0], player)
            ):
                return
            with suppress(Conflict):
                await self._searches.write(player, Search(withdrawn=True), after=seq)
                return

    async def renew(self) -> None:
        """Entries lapse, but a key must give its seat through any number of rematches."""
        opened_by = self._clock() - RENEW_SECONDS * 1000
        for room in self._own_rooms():
            setup = room.setup
            if setup.quick_match and room.has_begun and setup.opened_at <= opened_by:
                for seat, player in room.players.items():
                    if player.token_hash:
                        search = Search(game=setup.game, seat=(setup.code, seat))
                        await self._searches.write(player.token_hash, search, after=None)

    async def _match(self, request: Match, came: float) -> Seated:
        player = request.token_hash
        seq, search = await self._begin(request)
        found: Seated | None = None
        while search.seat is None and not search.withdrawn:
            game = search.game or request.game
            found = found or await self._find_seat(replace(request, game=game), came, seq)
            try:
                await self._searches.write(
                    player, Search(game=game, seat=(found.code, found.seat)), after=seq
                )
                return found
            except Conflict:
                seq, search = await self._searches.read(player)
        if found and (found.code, found.seat) != search.seat:
            await self._matchmaker.give_up(found.code, player)
        if search.seat is None:
            raise Refusal("withdrawn", "That request for a quick match has been withdrawn.")
        return Seated(*search.seat)

    async def _find_seat(self, request: Match, came: float, seq: int) -> Seated:
        try:
            return await self._matchmaker.match(request, came)
        except Refusal as refusal:
            # Or a key that is always refused could hold up the queue for nothing, again and again.
            if not isinstance(refusal, JustSpent):
                with suppress(Conflict):
                    await self._searches.write(request.token_hash, Search(), after=seq)
            raise

    async def _begin(self, request: Match) -> tuple[int, Search]:
        seq, search = await self._searches.read(request.token_hash)
        if search != Search():
            return seq, search
        await self._limits.count_request(request.address)
        search = Search(game=request.game)
        try:
            return await self._searches.write(request.token_hash, search, after=seq), search
        except Conflict:
            return await self._searches.read(request.token_hash)
