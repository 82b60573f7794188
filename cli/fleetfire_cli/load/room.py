"""One room of the run, from opening it to leaving it."""

import asyncio
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from fleetfire.client.address import Address
from fleetfire.protocol.http import Ticket
from fleetfire.server.tasks import Tasks
from fleetfire_cli.load.plan import Plan
from fleetfire_cli.load.schedule import Schedule
from fleetfire_cli.load.scripts import Script
from fleetfire_cli.load.seat import Seat
from fleetfire_cli.load.tally import Tally

# Its multiples fall evenly between 0 and 1, however many there are.
_GOLDEN_RATIO = 0.6180339887498949


class Seating(Protocol):
    """A `Lobby`, or the client's `Server`."""

    async def create(self, *, name: str, ai: str | None) -> Ticket: ...

    async def join(self, code: str, /, *, name: str) -> Ticket: ...


@dataclass(frozen=True)
class Kit:
    """What all the rooms share."""

    plan: Plan
    addresses: Sequence[Address]
    lobbies: Sequence[Seating]
    scripts: Iterator[Script]
    tally: Tally
    tasks: Tasks


class Room:
    def __init__(self, number: int, kit: Kit) -> None:
        self._number = number
        self._kit = kit
        self.against_ai = kit.plan.has_ai(number)
        self._schedule = Schedule(kit.plan.interval, number * _GOLDEN_RATIO % 1, against_ai=self.against_ai)
        self.seats: list[Seat] = []
        self.playing = False
        self.gone = asyncio.Event()

    async def open(self) -> None:
        """If this raises, or ends with the room not `playing`, it must still be left."""
        plan, lobbies = self._kit.plan, self._kit.lobbies
        lobby = lobbies[self._number % len(lobbies)]
        ticket = await lobby.create(name="Load", ai=plan.ai_level if self.against_ai else None)
        self._sit(ticket)
        if not self.against_ai:
            self._sit(await lobby.join(ticket.room_code, name="Load"))
        self.playing = all([await seat.seated for seat in self.seats]) and not self.gone.is_set()

    def begin(self, now: float) -> None:
        self._schedule.begin(now)
        for seat in self.seats:
            seat.holds_fire = False
            seat.prompt()

    def owed(self) -> Iterator[float]:
        """When each shot was due that should have had its result by the end of the window."""
        ends = self._kit.tally.ends
        yield from (seat.due for seat in self.seats if seat.due is not None and seat.due < ends)
        yield from self._schedule.untaken(ends)

    def leave(self) -> None:
        self.playing = False
        if self.seats:
            self.seats[0].leaving = True
            self.seats[0].prompt()

    def _sit(self, ticket: Ticket) -> Seat:
        kit = self._kit
        # A room's two seats are on different gateways, as they mostly are behind a load balancer.
        first = (self._number + len(self.seats)) % len(kit.addresses)
        addresses = itertools.islice(itertools.cycle(kit.addresses), first, None)
        seat = Seat(ticket, addresses, kit.tally, kit.scripts, self._schedule, against_ai=self.against_ai)
        seat.holds_fire = kit.plan.lockstep
        self.seats.append(seat)
        kit.tasks.spawn(self._hold(seat))
        return seat

    async def _hold(self, seat: Seat) -> None:
        await seat.hold()
        if self.playing:
            self.playing = False
            self._kit.tally.errors["room-lost"] += 1
        self.gone.set()
