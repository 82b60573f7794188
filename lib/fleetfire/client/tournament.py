"""A tournament and an entrant's place in it, as a client sees them."""

import asyncio
from collections.abc import AsyncIterator
from itertools import count

from fleetfire.client.api import Api
from fleetfire.client.bodies import checked_body, key_or_new, named_body
from fleetfire.client.errors import Unreachable
from fleetfire.client.timing import Timing
from fleetfire.games.model import Model
from fleetfire.protocol.http import Ticket
from fleetfire.protocol.tournaments import AddAi, Enter, EntrantTicket, Place, Settle, TournamentInfo

# The pause between two questions about the next game grows from the first of these to the second.
_FIRST_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 1


class Entrant:
    """Whoever holds `token` holds the place, and its seat in each game."""

    def __init__(self, api: Api, timing: Timing, code: str, token: str) -> None:
        self.token = token
        self._api = api
        self._timing = timing
        self._code = code

    async def ready(self) -> Place:
        """Ask for the next game, without waiting for it."""
        return self._api.read(await self._api.order("PUT", f"/{self._code}/ready", self.token), Place)

    async def games(self) -> AsyncIterator[Ticket]:
        """Each game's seat, when its turn comes. Play it before asking for more. Ends with the tournament."""
        last_room, pause = None, _FIRST_PAUSE_SECONDS
        while (place := await self._ready_despite_outages()).phase != "finished":
            if place.status == "withdrawn":
                return
            if place.room_code and place.seat and place.room_code != last_room:
                last_room, pause = place.room_code, _FIRST_PAUSE_SECONDS
                yield Ticket(room_code=place.room_code, seat=place.seat, token=self.token)
            else:
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    async def step_away(self) -> Place:
        """Stop asking for the next game, and keep the place. A game under way goes on."""
        return self._api.read(await self._api.order("DELETE", f"/{self._code}/ready", self.token), Place)

    async def withdraw(self) -> None:
        """Leave for good. The matches that are left go to the opponents."""
        place = await self.step_away()
        await self._api.order("DELETE", f"/{self._code}/entrants/{place.id}", self.token)

    async def _ready_despite_outages(self) -> Place:
        clock, failures = asyncio.get_running_loop().time, count()
        give_up_at = clock() + self._timing.reconnect_seconds
        while True:
            try:
                return await self.ready()
            except Unreachable:
                if clock() >= give_up_at:
                    raise
            await asyncio.sleep(self._timing.backoff(next(failures)))


class Tournament:
    """From `Server.create_tournament` or `Server.tournament`. The orders need the organiser's `token`."""

    def __init__(self, api: Api, timing: Timing, url: str, code: str, token: str | None) -> None:
        self.code = code
        self.token = token
        self.link = f"{url}/t/{code}"
        self._api = api
        self._timing = timing
        self._watch_token: str | None = None

    async def look_up(self) -> TournamentInfo:
        response = await self._api.order("GET", f"/{self.code}", self._any_token)
        info = self._api.read(response, TournamentInfo)
        self._watch_token = info.watch_token
        return info

    async def standings_csv(self) -> str:
        return (await self._api.order("GET", f"/{self.code}/standings.csv", self._any_token)).text

    async def enter(self, name: str, *, bot: bool = False, key: str | None = None) -> Entrant:
        body, used_key = named_body(Enter, name, bot=bot), key_or_new(key)
        # A client that cannot play these rules must take no place.
        await self.look_up()
        response = await self._api.order("POST", f"/{self.code}/entrants", self._any_token, body, used_key)
        return self.entrant(self._api.read(response, EntrantTicket).token)

    def entrant(self, token: str) -> Entrant:
        """One who has entered already."""
        return Entrant(self._api, self._timing, self.code, token)

    async def add_ai(self, level: str) -> None:
        await self._order("POST", "/ai", checked_body(AddAi, level=level))

    async def remove(self, entrant_id: int) -> None:
        await self._order("DELETE", f"/entrants/{entrant_id:d}")

    async def start(self) -> None:
        await self._order("POST", "/start")

    async def settle(self, match_id: int, winner: int | None) -> None:
        """`winner` is an entrant's id, or None for a draw."""
        body = checked_body(Settle, winner=winner, draw=winner is None)
        await self._order("POST", f"/matches/{match_id:d}/settle", body)

    async def replay_match(self, match_id: int) -> None:
        await self._order("POST", f"/matches/{match_id:d}/replay")

    async def end(self) -> None:
        await self._order("POST", "/end")

    async def delete(self) -> None:
        await self._order("DELETE", "")

    @property
    def _any_token(self) -> str | None:
        return self.token or self._watch_token

    async def _order(self, method: str, path: str, body: Model | None = None) -> None:
        await self._api.order(method, f"/{self.code}{path}", self.token, body, key_or_new(None))
