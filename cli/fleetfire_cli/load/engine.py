"""A run: open the rooms, measure a window of play, and leave them."""

import asyncio
import gc
import itertools
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from random import Random
from time import perf_counter, process_time

from fleetfire.client.address import parse_address
from fleetfire.client.errors import ClientError, Refused
from fleetfire.client.server import Server
from fleetfire.server.tasks import Tasks
from fleetfire_cli.load.advice import advise, kind_of_refusal, limits_met
from fleetfire_cli.load.plan import Plan
from fleetfire_cli.load.report import LoadReport
from fleetfire_cli.load.room import Room, Shared
from fleetfire_cli.load.scripts import draw_script
from fleetfire_cli.load.socket import kind_of_failure
from fleetfire_cli.load.tally import Tally
from fleetfire_cli.process import runner_for_many_sockets

_SCRIPTS = 101
# Rooms being opened, or left, at one time. A gateway allows an address 256 sockets before their HELLO.
_OPENING_AT_ONCE = 64
_LEAVING_AT_ONCE = 64
# Past the ramp, for a server that opens rooms more slowly than was asked.
_OVERTIME_SECONDS = 120
_LAST_RESULTS_SECONDS = 5
# Leaving is given up once no room has closed for this long. It outlasts a seat's longest back-off.
_LEAVING_SECONDS = 8
_LAG_SAMPLE_SECONDS = 0.02

Hook = Callable[["Load"], object]


def run(load: "Load") -> LoadReport:
    """Play on an event loop of its own, in the main thread. Raises `ClientError` if no server answers.

    SIGINT or SIGTERM ends the run early, and a second one gives up leaving the rooms.
    """
    # Left to itself, the collector pauses for up to a tenth of a second, which would pass for the server's.
    gc.disable()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        with runner_for_many_sockets() as runner:
            for number in handlers:
                signal.signal(number, lambda *_: load.interrupt())
            return runner.run(load.run())
    finally:
        gc.enable()
        for number, handler in handlers.items():
            signal.signal(number, handler)


@dataclass
class Load:
    plan: Plan
    # Called as the measured window begins and ends, and once a second throughout. No seat plays meanwhile.
    on_begin: Hook = lambda _: None
    on_end: Hook = lambda _: None
    on_second: Hook = lambda _: None

    def __post_init__(self) -> None:
        self.tally = Tally()
        self.phase = "opening"
        self._rooms: list[Room] = []
        self._stopping = False
        self._interruptions = 0

    @property
    def playing(self) -> list[Room]:
        return [room for room in self._rooms if room.playing]

    def stop(self) -> None:
        """End the window now."""
        self._stopping = True

    def interrupt(self) -> None:
        self._interruptions += 1
        self.stop()

    async def run(self) -> LoadReport:
        plan, tasks = self.plan, Tasks()
        addresses = [parse_address(url) for url in plan.servers]
        async with AsyncExitStack() as stack:
            # A wrong address ends the run here, with the client's message.
            for address in addresses:
                async with Server(address.url, direct=True) as server:
                    await server.games()
            stack.push_async_callback(tasks.cancel)
            rng = Random(0)
            scripts = [draw_script(rng) for _ in range(1 if plan.lockstep else _SCRIPTS)]
            watching = asyncio.create_task(self._watch())
            try:
                await self._open(Shared(plan, addresses, itertools.cycle(scripts), self.tally, tasks))
                report = await self._measure()
            finally:
                await self._leave()
                watching.cancel()
                # Raises what a hook has raised.
                with suppress(asyncio.CancelledError):
                    await watching
        report.rooms_not_left = sum(not room.gone.is_set() for room in self._rooms if room.seats)
        report.interrupted = self._interruptions > 0
        report.advice = advise(report)
        return report

    async def _open(self, shared: Shared) -> None:
        plan, errors, started = self.plan, self.tally.errors, perf_counter()
        numbers = iter(range(plan.rooms))

        async def open_rooms(stack: AsyncExitStack) -> None:
            # Clients of its own: with one for all, httpx would look through every connection at each request.
            servers = [await stack.enter_async_context(Server(url, direct=True)) for url in plan.servers]
            for number in numbers:
                await self._wait(started + plan.ramp * number / plan.rooms - perf_counter())
                # Past a limit, asking on would only measure refusals.
                if self._stopping or limits_met(errors):
                    return
                if perf_counter() > started + plan.ramp + _OVERTIME_SECONDS:
                    return
                room = Room(number, shared)
                self._rooms.append(room)
                try:
                    await room.open(servers[number % len(servers)])
                except Refused as refusal:
                    errors[kind_of_refusal(refusal)] += 1
                except ClientError as error:
                    errors[kind_of_failure(error, "http-failed")] += 1
                if not room.playing:
                    room.leave()

        async with AsyncExitStack() as stack:
            await asyncio.gather(*(open_rooms(stack) for _ in range(_OPENING_AT_ONCE)))

    async def _measure(self) -> LoadReport:
        plan, tally = self.plan, self.tally
        self.phase = "warming up"
        await self._wait(plan.warm_up, until=lambda: not self.playing)
        self.phase = "measuring"
        rooms = self.playing
        self.on_begin(self)
        shots, games, cpu, tally.begins = tally.shots, tally.games, process_time(), perf_counter()
        for room in rooms:
            room.begin(tally.begins)
        await self._wait(plan.duration, until=lambda: not any(room.playing for room in rooms))
        tally.ends = perf_counter()
        shots, games, cpu = tally.shots - shots, tally.games - games, process_time() - cpu
        self.on_end(self)
        await self._await_last_results()
        return LoadReport.of(plan, tally, rooms, shots=shots, games=games, cpu_seconds=cpu)

    async def _await_last_results(self) -> None:
        """The slowest shots are the likeliest to be under way at the end, so none may be dropped."""
        self.phase = "finishing"
        deadline, owing = perf_counter() + _LAST_RESULTS_SECONDS, self.playing
        while owing and perf_counter() < deadline and self._interruptions < 2:
            await asyncio.sleep(0.05)
            owing = [room for room in owing if room.playing and any(room.owed())]
        now = perf_counter()
        for room in owing:
            for due in room.owed():
                self.tally.errors["shot-unanswered"] += 1
                self.tally.from_due.add(now - due)
        for room in self.playing:
            if room.against_ai and not room.seats[0].has_opponent and not self._interruptions:
                self.tally.errors["ai-absent"] += 1

    async def _leave(self) -> None:
        self.phase = "leaving"
        self.tally.ends = min(self.tally.ends, perf_counter())
        waiting = (room for room in self._rooms if room.seats)
        leaving: list[Room] = []
        progress_at = perf_counter()
        while perf_counter() - progress_at < _LEAVING_SECONDS and self._interruptions < 2:
            if any(room.gone.is_set() for room in leaving):
                progress_at = perf_counter()
            leaving = [room for room in leaving if not room.gone.is_set()]
            for room in itertools.islice(waiting, _LEAVING_AT_ONCE - len(leaving)):
                room.leave()
                leaving.append(room)
            if not leaving:
                return
            await asyncio.sleep(0.01)

    async def _wait(self, seconds: float, until: Callable[[], bool] = lambda: False) -> None:
        deadline = perf_counter() + seconds
        while (left := deadline - perf_counter()) > 0 and not self._stopping and not until():
            await asyncio.sleep(min(left, 0.1))

    async def _watch(self) -> None:
        next_second = perf_counter() + 1
        try:
            while True:
                due = perf_counter() + _LAG_SAMPLE_SECONDS
                await asyncio.sleep(_LAG_SAMPLE_SECONDS)
                now = perf_counter()
                if self.tally.measures(due):
                    self.tally.lag.add(now - due)
                # So often that there is little to look at.
                gc.collect(0)
                if now >= next_second:
                    next_second = now + 1
                    self.on_second(self)
        finally:
            self.stop()
