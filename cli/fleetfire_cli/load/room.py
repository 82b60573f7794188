"""One room of the run, from opening it to leaving it."""

import asyncio
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fleetfire.client.address import ServerAddress
from fleetfire.client.server import Server
from fleetfire.protocol.http import Ticket
from fleetfire.server.tasks import Tasks
from fleetfire_cli.load.plan import Plan
from fleetfire_cli.load.schedule import Schedule
from fleetfire_cli.load.scripts import Script
from fleetfire_cli.load.seat import ScriptedSeat
from fleetfire_cli.load.tally import Tally

# The fractions of its multiples spread evenly over 0 to 1, and so do the rooms' shots over an interval.
_GOLDEN_RATIO = 0.6180339887498949


@dataclass(frozen=True)
class Shared:
    """What all the rooms share."""

    plan: Plan
    addresses: Sequence[ServerAddress]
    scripts: Iterator[Script]
    tally: Tally
    tasks: Tasks


class Room:
    def __init__(self, number: int, shared: Shared) -> None:
        self._number = number
        self._shared = shared
        self.against_ai = shared.plan.has_ai(number)
        self._schedule = Schedule(
            shared.plan.interval, number * _GOLDEN_RATIO % 1, against_ai=self.against_ai
        )
        self.seats: list[ScriptedSeat] = []
        self.playing = False
        self.gone = asyncio.Event()

    async def open(self, server: Server) -> None:
        """If this raises, or ends with the room not `playing`, it must still be left."""
        plan = self._shared.plan
        ticket = await server.create(name="Load", ai=plan.ai_level if self.against_ai else None)
        self._sit(ticket)
        if not self.against_ai:
            self._sit(await server.join(ticket.room_code, name="Load"))
        self.playing = all([await seat.seated for seat in self.seats]) and not self.gone.is_set()

    def begin(self, now: float) -> None:
        self._schedule.begin(now)
        for seat in self.seats:
            seat.holds_fire = False
            seat.prompt()

    def owed(self) -> Iterator[float]:
        """When each shot was due that should have had its result by the end of the window."""
        ends = self._shared.tally.ends
        yield from (seat.due for seat in self.seats if seat.due is not None and seat.due < ends)
        yield from self._schedule.untaken(ends)

    def leave(self) -> None:
        self.playing = False
        if self.seats:
            self.seats[0].leaving = True
            self.seats[0].prompt()

    def _sit(self, ticket: Ticket) -> None:
        shared = self._shared
        # A room's two seats are on different gateways, as they mostly are behind a load balancer.
        first = (self._number + len(self.seats)) % len(shared.addresses)
        addresses = itertools.islice(itertools.cycle(shared.addresses), first, None)
        seat = ScriptedSeat(
            ticket, addresses, shared.tally, shared.scripts, self._schedule, against_ai=self.against_ai
        )
        seat.holds_fire = shared.plan.lockstep
        self.seats.append(seat)
        shared.tasks.spawn(self._hold(seat))

    async def _hold(self, seat: ScriptedSeat) -> None:
        await seat.hold()
        if self.playing:
            self.playing = False
            self._shared.tally.errors["room-lost"] += 1
        self.gone.set()
