"""A Fleetfire server, as a client sees it."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

from fleetfire.client.address import parse_address, room_code_in, tournament_code_in
from fleetfire.client.api import Api
from fleetfire.client.bodies import checked_body, key_or_new, named_body
from fleetfire.client.connection import Connection
from fleetfire.client.errors import ClientError, Refused, Unreachable
from fleetfire.client.route import Identity, Route
from fleetfire.client.timing import STANDARD_TIMING, Timing
from fleetfire.client.tournament import Tournament
from fleetfire.protocol.events import Event
from fleetfire.protocol.http import CreateRoom, FindMatch, GameInfo, RoomInfo, TakeSeat, Ticket
from fleetfire.protocol.tournaments import CreateTournament, TournamentTicket

# A v1 host makes its room first and connects afterwards. Together, these give it ten seconds.
_JOIN_RETRIES = 20
_JOIN_RETRY_SECONDS = 0.5
# Long enough for any working line, and short enough for someone who has pressed Ctrl-C.
_WITHDRAW_SECONDS = 2


class Server:
    """Makes and finds rooms, and connects to them. One is enough for any number of seats.

    `url` is the server's address or any join link of its. `direct` ignores the environment's proxies.

    A request for a seat is repeated if its answer is lost. Its `key` is a random secret, by which the server
    knows a repeat. Pass and save your own to get the same seat in a later call, or a later process.
    """

    def __init__(self, url: str, *, timing: Timing = STANDARD_TIMING, direct: bool = False) -> None:
        self._address = parse_address(url, direct=direct)
        self._timing = timing
        self._api = Api(self._address, timing)
        # By game: the room of the last quick match.
        self._last_matches: dict[str, str] = {}

    @property
    def url(self) -> str:
        return self._address.url

    def link(self, code: str) -> str:
        """The join link to send to a friend."""
        return f"{self.url}/join/{room_code_in(code)}"

    async def games(self) -> list[GameInfo]:
        """The server's games, without those that this version cannot play."""
        return await self._api.games()

    async def create(
        self,
        game: str = "classic",
        *,
        rules: Mapping[str, Any] | None = None,
        name: str | None = None,
        ai: str | None = None,
        turn_seconds: float | None = None,
        read_seconds: float | None = None,
        verified: bool = False,
        watchable: bool = False,
        pace: str = "live",
        key: str | None = None,
    ) -> Ticket:
        """Open a room and take the host's seat."""
        body = named_body(
            CreateRoom,
            name,
            game=game,
            rules=rules,
            ai=ai,
            turn_seconds=turn_seconds,
            read_seconds=read_seconds,
            verified=verified,
            watchable=watchable,
            pace=pace,
        )
        return await self._api.take_seat("/rooms", body, key_or_new(key))

    async def join(self, code_or_link: str, *, name: str | None = None, key: str | None = None) -> Ticket:
        """Take the guest's seat."""
        path, body, key = (
            f"/rooms/{room_code_in(code_or_link)}/seats",
            named_body(TakeSeat, name),
            key_or_new(key),
        )
        for _ in range(_JOIN_RETRIES):
            try:
                return await self._api.take_seat(path, body, key)
            except Refused as refusal:
                if refusal.code != "no-host-yet":
                    raise
            await asyncio.sleep(_JOIN_RETRY_SECONDS)
        return await self._api.take_seat(path, body, key)

    async def quick_match(
        self,
        game: str = "classic",
        *,
        name: str | None = None,
        bot: bool = False,
        client: str | None = None,
        key: str | None = None,
    ) -> Ticket:
        """Take a seat opposite a stranger. Connect at once: a seat that stays empty is given up.

        Requests with the same `client` never meet. Cancelling the call withdraws its request.
        """
        # The server looks whether that match fell through.
        wish = named_body(
            FindMatch, name, game=game, bot=bot, client=client, after=self._last_matches.get(game)
        )
        used_key = key_or_new(key)
        try:
            ticket = await self._ask_for_match(wish, used_key)
        except (asyncio.CancelledError, Unreachable) as error:
            # After a failure, a caller who has the key may yet come for the seat.
            if key is None or isinstance(error, asyncio.CancelledError):
                with suppress(ClientError, TimeoutError):
                    await asyncio.wait_for(self._api.withdraw(used_key), _WITHDRAW_SECONDS)
            raise
        self._last_matches[game] = ticket.room_code
        return ticket

    async def withdraw(self, key: str) -> None:
        """Back out of the quick match that was asked for with this key, unless it has begun."""
        await self._api.withdraw(key_or_new(key))

    async def waiting(self) -> dict[str, int]:
        """For each game, how many are waiting for a stranger."""
        return await self._api.waiting()

    async def look_up(self, code_or_link: Ticket | str) -> RoomInfo:
        """With a ticket, it also tells the round, what is awaited and the result."""
        if isinstance(code_or_link, Ticket):
            return await self._api.look_up(room_code_in(code_or_link.room_code), code_or_link.token)
        return await self._api.look_up(room_code_in(code_or_link))

    async def replay(self, room: Ticket | str) -> list[Event]:
        """A room's events so far, without the text of its chat. A code or link serves if it is watchable."""
        if isinstance(room, Ticket):
            return await self._api.replay(room_code_in(room.room_code), room.token)
        return await self._api.replay(room_code_in(room), None)

    async def replay_text(self, ticket: Ticket) -> str:
        """The same, as the text of a replay file."""
        return (await self._api.fetch_replay(room_code_in(ticket.room_code), ticket.token)).text

    async def create_tournament(
        self,
        title: str = "",
        game: str = "classic",
        *,
        rules: Mapping[str, Any] | None = None,
        format: str = "round_robin",
        turn_seconds: float | None = None,
        key: str | None = None,
    ) -> Tournament:
        """Open a tournament, as its organiser."""
        body = checked_body(
            CreateTournament, title=title, game=game, rules=rules, format=format, turn_seconds=turn_seconds
        )
        ticket = self._api.read(
            await self._api.order("POST", "", None, body, key_or_new(key)), TournamentTicket
        )
        return self.tournament(ticket.code, token=ticket.token)

    def tournament(self, code_or_link: str, *, token: str | None = None) -> Tournament:
        """One that is open already. With its organiser's token, it takes the organiser's orders."""
        return Tournament(self._api, self._timing, self.url, tournament_code_in(code_or_link), token)

    def connect(self, ticket: Ticket, *, since: int = 0, identity: Identity | None = None) -> Connection:
        """A seat's connection, to open with `async with`. It takes the seat over from any other."""
        route = Route(self._address, self._api, self._timing, room_code_in(ticket.room_code), ticket.token)
        return Connection(route, ticket.seat, since, identity or Identity())

    def watch(self, code_or_link: str, *, since: int = 0) -> Connection:
        """A spectator's connection, to open with `async with`."""
        route = Route(self._address, self._api, self._timing, room_code_in(code_or_link), None)
        return Connection(route, None, since, Identity())

    async def close(self) -> None:
        await self._api.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _ask_for_match(self, wish: FindMatch, key: str) -> Ticket:
        # A gateway of release 0.1 refuses any other field.
        plain = FindMatch(game=wish.game, name=wish.name)
        try:
            return await self._api.take_seat("/matches", wish, key)
        except Refused as refusal:
            if refusal.code != "bad-request" or wish == plain:
                raise
        return await self._api.take_seat("/matches", plain, key)
