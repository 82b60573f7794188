"""One WebSocket. When it goes quiet it gets a PING, and if that goes unanswered it is dropped."""

import asyncio

from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.server import broadcast

from fleetfire.client.route import Route
from fleetfire.client.timing import Timing
from fleetfire.protocol.events import Event, parse_server_frame
from fleetfire.protocol.frames import Notice, Ping
from fleetfire.protocol.framing import encode

_PING = encode(Ping())
# A goodbye is a courtesy, and a dead socket never answers it.
_CLOSE_SECONDS = 1
# A timer this late means that our own process stood still, and may not have read what came meanwhile.
_STALL_SECONDS = 0.25


class Socket:
    def __init__(self, websocket: ClientConnection, timing: Timing) -> None:
        self._websocket = websocket
        self._timing = timing
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        self._due = 0.0
        self._heard_at = self._loop.time()
        self._pinged = False
        # When the command in flight was sent, or last asked after.
        self._asked_at: float | None = None

    @classmethod
    async def dial(cls, route: Route) -> "Socket":
        url = route.address.socket_url(route.code)
        proxy = route.address.proxy_to(url)
        websocket = await connect(
            url,
            ssl=route.address.tls,
            proxy=proxy.url if proxy else None,
            compression=None,
            # With a bound, frames that nobody will read hide the answer to our goodbye.
            max_queue=None,
            ping_interval=None,
            open_timeout=None,
            close_timeout=_CLOSE_SECONDS,
        )
        return cls(websocket, route.timing)

    def send(self, text: str) -> None:
        # The library's one way to send without waiting. With one command in flight, nothing piles up.
        broadcast((self._websocket,), text)

    async def receive(self) -> Event | Notice | None:
        """Raises `ConnectionClosed`, or `ValueError` for what is no frame."""
        text = await self._websocket.recv(decode=True)
        self._heard_at = self._loop.time()
        if self._pinged:
            self._pinged = False
            self.keep_watch()
        return parse_server_frame(text)

    def expect_answer(self) -> None:
        self._asked_at = self._loop.time()
        # Most commands find a timer that is early enough, and cost no new one.
        if not self._pinged and self._due > self._asked_at + self._timing.answer_seconds:
            self.keep_watch()

    def expect_nothing(self) -> None:
        self._asked_at = None

    def keep_watch(self) -> None:
        """Set the timer for the next PING."""
        self._wake_at(self._ping_due())

    def abort(self) -> None:
        self._stop_watch()
        self._websocket.transport.abort()

    async def close(self) -> None:
        self._stop_watch()
        try:
            await self._websocket.close()
        finally:
            self._websocket.transport.abort()

    def _ping_due(self) -> float:
        quiet = self._heard_at + self._timing.quiet_seconds
        return quiet if self._asked_at is None else min(quiet, self._asked_at + self._timing.answer_seconds)

    def _check(self) -> None:
        now = self._loop.time()
        if self._pinged:
            if now - self._due > _STALL_SECONDS:
                self._wake_at(now + _STALL_SECONDS)
            else:
                self.abort()
        elif self._ping_due() > self._due:
            self.keep_watch()
        else:
            # A PING may overdraw the message budget: a refusal proves the socket alive as well as a PONG.
            self.send(_PING)
            self._pinged = True
            if self._asked_at is not None:
                self._asked_at = now
            self._wake_at(now + self._timing.pong_seconds)

    def _wake_at(self, when: float) -> None:
        self._stop_watch()
        self._due = when
        self._timer = self._loop.call_at(when, self._check)

    def _stop_watch(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
