"""A seat's hold on its room: numbered commands out, numbered events in, over one socket after another.

This repeats a little of `fleetfire.client`, which spends about five times the CPU on a shot: it checks each
frame with pydantic, keeps the whole game, and wakes several tasks for each event. A generator that shares
its cores with the server would then be measuring itself.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Iterator
from time import perf_counter

import msgspec
from websockets.frames import CloseCode

from fleetfire.client.address import Address
from fleetfire.client.timing import STANDARD_TIMING
from fleetfire.protocol.closes import Close
from fleetfire.protocol.http import Ticket
from fleetfire.protocol.room_code import RoomCode
from fleetfire_cli.load.frames import ServerFrame, decode
from fleetfire_cli.load.tally import Tally
from fleetfire_cli.load.wire import Wire, kind_of_failure

# From dialling to having caught up: as long as a gateway waits for HELLO.
_HANDSHAKE_SECONDS = 15
_RETRY_MS = 1000
_FINAL = (Close.NORMAL, Close.NO_SUCH_ROOM, Close.BAD_REQUEST, Close.UNAUTHORIZED, Close.REPLACED)


class Line(ABC):
    def __init__(self, ticket: Ticket, addresses: Iterator[Address], tally: Tally) -> None:
        self.name = ticket.seat
        self.tally = tally
        self._ticket = ticket
        self._addresses = addresses
        self._wire: Wire | None = None
        self._handshake: asyncio.TimerHandle | None = None
        self._attempt = self._failures = 0
        self._seen = self._last_id = 0
        self._head: int | None = None
        self._lost_at: float | None = None
        # A command is unanswered, or was refused a moment ago.
        self._busy = False
        self.live = False
        # Whether the first try at connecting worked.
        self.seated: asyncio.Future[bool] = asyncio.get_running_loop().create_future()

    @abstractmethod
    def notice(self, event: ServerFrame) -> None:
        """Called once for each event, in order."""

    @abstractmethod
    def act(self) -> None:
        """Called when a command may be sent. Only its event shows that it was taken."""

    def prompt(self) -> None:
        if self.live and not self._busy:
            self.act()

    def command(self, kind: str, fields: str = "") -> None:
        assert self._wire
        self._busy = True
        self._wire.send(f'{{"v":2,"type":"{kind}","id":{self._last_id + 1}{fields}}}'.encode())

    async def hold(self) -> None:
        """Stay connected until the room is gone."""
        while True:
            code = await self._connect()
            if not self.seated.done():
                self.seated.set_result(False)
            if code in _FINAL:
                return
            self._failures += 1
            if code != Close.RESTARTING or self._failures > 1:
                await asyncio.sleep(STANDARD_TIMING.backoff(self._failures))

    async def _connect(self) -> int | None:
        wire = self._wire = Wire(next(self._addresses), RoomCode(self._ticket.room_code), self)
        self._head = None
        dialled_at = perf_counter()
        self._handshake = asyncio.get_running_loop().call_later(_HANDSHAKE_SECONDS, wire.abort)
        try:
            async with asyncio.timeout(_HANDSHAKE_SECONDS):
                await wire.dial()
            code, reason = await wire.closed
            too_slow = not self.live and perf_counter() - dialled_at > _HANDSHAKE_SECONDS - 0.1
        except OSError as error:
            self.tally.errors[kind_of_failure(error)] += 1
            return None
        finally:
            self._handshake.cancel()
            wire.abort()
            if self.live:
                self.live, self._lost_at = False, perf_counter()
                self.tally.sockets -= 1
        if code == Close.TRY_AGAIN_LATER and "full" in reason:
            self.tally.errors["gateway-full"] += 1
        elif too_slow and code == CloseCode.ABNORMAL_CLOSURE:
            self.tally.errors["handshake-timeout"] += 1
        elif code not in (Close.NORMAL, Close.RESTARTING):
            self.tally.errors[f"close-{code:d}"] += 1
        return code

    def on_open(self) -> None:
        assert self._wire
        self._attempt += 1
        hello = {"v": 2, "type": "HELLO", "token": self._ticket.token, "since": self._seen}
        self._wire.send(msgspec.json.encode(hello | {"client": "load", "attempt": self._attempt}))

    def on_messages(self, messages: list[bytes]) -> None:
        for message in messages:
            try:
                frame = decode(message)
            except (msgspec.DecodeError, UnicodeError):
                self.tally.errors["bad-frame"] += 1
                continue
            if frame.n:
                self._on_event(frame)
            elif frame.type == "WELCOME":
                self._head, self._last_id, self._busy = frame.head, frame.last_id, False
            elif frame.type == "ERROR":
                self._on_error(frame)
        if not self.live and self._head is not None and self._seen >= self._head:
            self._on_caught_up()
        self.prompt()

    def _on_event(self, event: ServerFrame) -> None:
        if event.n != self._seen + 1:
            self.tally.errors["event-out-of-order"] += 1
            if event.n <= self._seen:
                return
        self._seen = event.n
        if event.id and event.id > self._last_id and event.seat == self.name:
            self._last_id, self._busy = event.id, False
        self.notice(event)

    def _on_error(self, error: ServerFrame) -> None:
        # Unless it refuses the repeat of a command that did get through on the socket before.
        if error.id is None or error.id > self._last_id:
            known = error.code in ("RATE_LIMITED", "CONFLICT", "VALIDATION")
            self.tally.errors[f"command-{error.code.lower().replace('_', '-') if known else 'refused'}"] += 1
            wait = (error.retry_after_ms or _RETRY_MS) / 1000
            asyncio.get_running_loop().call_later(wait, self._retry, self._attempt, self._last_id)

    def _retry(self, attempt: int, last_id: int) -> None:
        if (attempt, last_id) == (self._attempt, self._last_id):
            self._busy = False
            self.prompt()

    def _on_caught_up(self) -> None:
        assert self._handshake
        self._handshake.cancel()
        self.live, self._failures = True, 0
        self.tally.sockets += 1
        if self._lost_at is not None:
            self.tally.resumes.add(perf_counter() - self._lost_at)
        if not self.seated.done():
            self.seated.set_result(True)
