"""One WebSocket. When it goes quiet it gets a PING, and is dropped unless that is answered in time."""

import asyncio

from websockets.asyncio.client import ClientConnection
from websockets.asyncio.server import broadcast

from fleetfire.client.dialling import Dialler
from fleetfire.client.timing import Timing
from fleetfire.protocol.events import Event, parse_server_frame
from fleetfire.protocol.frames import Notice, Ping, Pong
from fleetfire.protocol.framing import encode

_PING = encode(Ping())
# A timer this late means that our own process stood still, and may not have read what came meanwhile.
_STALL_SECONDS = 0.25


class Socket:
    def __init__(self, websocket: ClientConnection, dialler: Dialler, timing: Timing) -> None:
        self._dialler = dialler
        self._websocket = websocket
        self._timing = timing
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        self._due = 0.0
        self._heard_at = self._loop.time()
        self._pinged_at: float | None = None
        self._search: asyncio.Task[None] | None = None
        self._awaits_other_seat = False
        # When the command in flight was sent, or last asked after.
        self._asked_at: float | None = None

    def send(self, text: str) -> None:
        # The library's one way to send without waiting. With one command in flight, nothing piles up.
        broadcast((self._websocket,), text)

    async def receive(self) -> Event | Notice | None:
        """Raises `ConnectionClosed`, or `ValueError` for what is no frame."""
        text = await self._websocket.recv(decode=True)
        self._heard_at = self._loop.time()
        frame = parse_server_frame(text)
        if self._pinged_at is not None:
            if isinstance(frame, Pong):
                self._dialler.round_trip_seconds = self._heard_at - self._pinged_at
            self._pinged_at = None
            self._stop_search()
            self.keep_watch()
        return frame

    def expect_answer(self) -> None:
        self._asked_at = self._loop.time()
        self._hasten()

    def expect_move(self, *, by_other_seat: bool) -> None:
        self._awaits_other_seat = by_other_seat
        self._hasten()

    def expect_nothing(self) -> None:
        if self._asked_at is not None:
            # An answer takes the server's time too, so it shows only that a slow spell is over.
            seconds = self._loop.time() - self._asked_at
            self._dialler.round_trip_seconds = min(self._dialler.round_trip_seconds, seconds)
        self._asked_at = None

    def keep_watch(self) -> None:
        """Set the timer for the next PING."""
        self._wake_at(self._ping_due())

    def abort(self) -> None:
        self._stop_watch()
        self._stop_search()
        self._websocket.transport.abort()

    async def close(self) -> None:
        self._stop_watch()
        self._stop_search()
        try:
            await self._websocket.close()
        finally:
            self._websocket.transport.abort()

    def _hasten(self) -> None:
        # Most calls find a timer that is early enough, and cost no new one.
        if self._pinged_at is None and self._due > self._ping_due():
            self.keep_watch()

    def _ping_due(self) -> float:
        usual = self._usual_ping_due()
        return min(usual, self._heard_at + self._timing.waiting_seconds) if self._awaits_other_seat else usual

    def _usual_ping_due(self) -> float:
        quiet = self._heard_at + self._timing.quiet_seconds
        return quiet if self._asked_at is None else min(quiet, self._asked_at + self._timing.answer_seconds)

    def _check(self) -> None:
        now = self._loop.time()
        if self._pinged_at is not None:
            if now - self._due > _STALL_SECONDS:
                self._wake_at(now + _STALL_SECONDS)
            else:
                self.abort()
        elif self._ping_due() > self._due:
            self.keep_watch()
        else:
            # A PING may overdraw the message budget: a refusal proves the socket alive as well as a PONG.
            self.send(_PING)
            self._pinged_at = now
            self._search = asyncio.create_task(self._give_way_to_spare())
            # Asking early must not cost a slow link its socket.
            self._wake_at(max(now, self._usual_ping_due()) + self._timing.pong_seconds)
            if self._asked_at is not None:
                self._asked_at = now

    async def _give_way_to_spare(self) -> None:
        """A handshake that overtakes a PING shows that the link is sound, and that this gateway is not."""
        if await self._dialler.find_spare():
            self.abort()

    def _stop_search(self) -> None:
        if self._search is not None:
            self._search.cancel()
            self._search = None

    def _wake_at(self, when: float) -> None:
        self._stop_watch()
        self._due = when
        self._timer = self._loop.call_at(when, self._check)

    def _stop_watch(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
