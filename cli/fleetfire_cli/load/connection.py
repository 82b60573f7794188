"""A seat's connection: numbered commands out, numbered events in, over one socket after another.

It resumes by the client's rules, but does not use the client's `Connection`, which spends about five times
the CPU on a shot: that checks each frame with pydantic, and wakes several tasks for each event. A generator
that shares its cores with the server would then be measuring itself.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Iterator
from time import perf_counter

import msgspec
from websockets.frames import CloseCode

from fleetfire.client.address import ServerAddress
from fleetfire.client.resuming import EventsSkipped, Resumption
from fleetfire.client.route import Identity
from fleetfire.client.timing import STANDARD_TIMING
from fleetfire.protocol.closes import FINAL, Close
from fleetfire.protocol.http import Ticket
from fleetfire.protocol.room_code import RoomCode
from fleetfire_cli.load.frames import ServerFrame, decode
from fleetfire_cli.load.socket import Socket, kind_of_failure
from fleetfire_cli.load.tally import Tally

# From dialling to having caught up: as long as a gateway waits for HELLO.
_HANDSHAKE_SECONDS = 15
# The wait after a refused command, unless the server names one.
_RETRY_MS = 1000


class Connection(ABC):
    def __init__(self, ticket: Ticket, addresses: Iterator[ServerAddress], tally: Tally) -> None:
        self.name = ticket.seat
        self.tally = tally
        self._code = RoomCode(ticket.room_code)
        self._resumption = Resumption(ticket.token, Identity("load"), STANDARD_TIMING)
        self._addresses = addresses
        self._socket: Socket | None = None
        self._handshake: asyncio.TimerHandle | None = None
        # Of the last command that the room accepted.
        self._last_id = 0
        self._is_welcomed = False
        self._lost_at: float | None = None
        # A command is unanswered, or was refused a moment ago.
        self._busy = False
        # Connected, and caught up.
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
        assert self._socket
        self._busy = True
        self._socket.send(f'{{"v":2,"type":"{kind}","id":{self._last_id + 1}{fields}}}'.encode())

    async def hold(self) -> None:
        """Stay connected until the room is gone."""
        while True:
            code = await self._connect()
            if not self.seated.done():
                self.seated.set_result(False)
            if code in FINAL:
                return
            await asyncio.sleep(self._resumption.pause_after(code))

    async def _connect(self) -> int | None:
        """Use one socket until it ends, and return its close code."""
        socket = self._socket = Socket(next(self._addresses), self._code, self)
        self._is_welcomed = False
        dialled_at = perf_counter()
        self._handshake = asyncio.get_running_loop().call_later(_HANDSHAKE_SECONDS, socket.abort)
        try:
            async with asyncio.timeout(_HANDSHAKE_SECONDS):
                await socket.dial()
            code, reason = await socket.closed
            too_slow = not self.live and perf_counter() - dialled_at > _HANDSHAKE_SECONDS - 0.1
        except OSError as error:
            self.tally.errors[kind_of_failure(error, "connect-failed")] += 1
            return None
        finally:
            self._handshake.cancel()
            socket.abort()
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
        assert self._socket
        self._socket.send(self._resumption.hello().encode())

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
                self._resumption.welcomed(frame.head)
                self._is_welcomed, self._last_id, self._busy = True, frame.last_id, False
            elif frame.type == "ERROR":
                self._on_error(frame)
        if not self.live and self._is_welcomed and self._resumption.caught_up:
            self._on_caught_up()
        self.prompt()

    def _on_event(self, event: ServerFrame) -> None:
        assert self._socket
        try:
            is_next = self._resumption.accept(event.n)
        except EventsSkipped:
            is_next = False
            self._socket.abort()
        if not is_next:
            self.tally.errors["event-out-of-order"] += 1
            return
        if event.id and event.id > self._last_id and event.seat == self.name:
            self._last_id, self._busy = event.id, False
        self.notice(event)

    def _on_error(self, error: ServerFrame) -> None:
        # An error with an older id refuses the repeat of a command that got through on the previous socket.
        if error.id is None or error.id > self._last_id:
            known = error.code in ("RATE_LIMITED", "CONFLICT", "VALIDATION")
            self.tally.errors[f"command-{error.code.lower().replace('_', '-') if known else 'refused'}"] += 1
            wait = (error.retry_after_ms or _RETRY_MS) / 1000
            asyncio.get_running_loop().call_later(wait, self._retry, self._socket, self._last_id)

    def _retry(self, socket: Socket | None, last_id: int) -> None:
        if socket is self._socket and last_id == self._last_id:
            self._busy = False
            self.prompt()

    def _on_caught_up(self) -> None:
        assert self._handshake
        self._handshake.cancel()
        self.live = True
        self.tally.sockets += 1
        if self._lost_at is not None:
            self.tally.resumes.add(perf_counter() - self._lost_at)
        if not self.seated.done():
            self.seated.set_result(True)
