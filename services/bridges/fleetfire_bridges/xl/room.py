"""A game's room: both of its seats, and the pilot's fleet."""

import asyncio
import json
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack, suppress
from typing import Any, Self
from urllib.parse import urlencode

from fleetfire import ClientError, Connection, Ready, Secret, Server, Table
from fleetfire.client.secret import commitment_to, seal, unpredictable_fleet
from fleetfire.games.board import Cell
from fleetfire.games.facts import Action, Result
from fleetfire.games.moves import Move, Report
from fleetfire.games.naval.presets import XL
from fleetfire.games.seats import Seat
from fleetfire.protocol.events import Event
from fleetfire_bridges.leaving import best_effort
from fleetfire_bridges.restores import unless_restored
from fleetfire_bridges.xl.pilot_seat import PilotSeat

PILOT: Seat = "host"
PEER: Seat = "guest"
# The most that a room allows. The bridge has limits of its own, and can say who broke them.
_READ_SECONDS = 3600


class XlRoom:
    """`table` is the room as the pilot sees it. It is current while `follow` runs."""

    def __init__(self, pilot_seat: PilotSeat, peer_seat: Connection, secret: Secret) -> None:
        self.table = Table(PILOT)
        self.code = peer_seat.room_code
        self.ship_cells = [cell for ship in secret.fleet for cell in ship.cells]
        self.pilot_seat = pilot_seat
        self.peer_seat = peer_seat
        # Whose turn it is. It stays theirs until the salvo has been answered.
        self.shooter = PILOT
        self._secret = secret
        self._changed = asyncio.Event()

    @classmethod
    async def open(cls, server: Server, rules: Mapping[str, Any], *, pilot: str, peer: str) -> Self:
        """Returns with both fleets placed: XL-Spaceship has no time for placing, so a salvo may be next."""
        secret = seal(XL, await asyncio.to_thread(unpredictable_fleet, XL))
        host = await server.create("xl", rules=rules, name=pilot, read_seconds=_READ_SECONDS, watchable=True)
        pilot_seat = PilotSeat(server, host)
        async with AsyncExitStack() as undo:
            undo.push_async_callback(pilot_seat.leave)
            room = cls(pilot_seat, server.connect(await server.join(host.room_code, name=peer)), secret)
            undo.push_async_callback(room.peer_seat.close)
            await pilot_seat.send(Ready(commitment=commitment_to(secret)), since=0)
            await room.peer_seat.open()
            placed = await room.peer_seat.send(Ready())
            while room.table.n < placed.n:
                room._apply(await anext(room.peer_seat))
            undo.pop_all()
        return room

    async def follow(self) -> None:
        async for event in self.peer_seat:
            self._apply(event)

    def _apply(self, event: Event) -> None:
        self.table.apply(unless_restored(event))
        if event.next is not None and event.next.action == "FIRE":
            self.shooter = event.next.seats[0]
        self.notify()

    def notify(self) -> None:
        """Have everyone in `until` look again."""
        self._changed.set()
        self._changed = asyncio.Event()

    async def until(self, condition: Callable[[], object], seconds: float | None = None) -> bool:
        """False if the time ran out first."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._changed.wait()
        return bool(condition())

    def awaits(self, action: Action, seat: Seat) -> bool:
        awaited = self.table.next
        return awaited is not None and awaited.action == action and seat in awaited.seats

    @property
    def pending(self) -> list[Cell]:
        """The cells that await an answer."""
        return (self.table.next and self.table.next.cells) or []

    @property
    def progress(self) -> object:
        """Differs after each salvo and each answer."""
        return len(self.sea(PILOT)), len(self.sea(PEER)), bool(self.pending)

    def sea(self, seat: Seat) -> list[Result]:
        return self.table.round.seas[seat]

    def afloat(self, seat: Seat) -> int:
        return max(len(XL.fleet) - sum(result.outcome == "SUNK" for result in self.sea(seat)), 0)

    def truth(self) -> Move:
        """The pilot's answer to the pending salvo."""
        return Report(results=self.table.round.defence(XL, PILOT, self._secret.fleet).answer(self.pending))

    def seat_path(self) -> str:
        """Where the web app takes the pilot's seat. A browser sends a fragment to no server."""
        token = self.pilot_seat.ticket.token
        secret = json.dumps({"round": 1, **self._secret.model_dump(mode="json")}, separators=(",", ":"))
        return f"/room/{self.code}/{PILOT}#{urlencode({'token': token, 'secret': secret})}"

    async def close(self, last_words: str, *, forfeit: bool) -> None:
        """Leave from the peer's seat. With `forfeit`, that seat resigns first."""
        try:
            async with best_effort():
                await self.peer_seat.chat(last_words)
                if forfeit:
                    with suppress(ClientError):
                        await self.peer_seat.resign()
                await self.peer_seat.leave()
        finally:
            await self.pilot_seat.close()
            await self.peer_seat.close()
