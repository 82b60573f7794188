"""Opening a WebSocket, through a load balancer that may hand it to a gateway which hangs."""

import asyncio
from contextlib import suppress

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from fleetfire.client.route import Route

# A goodbye is a courtesy, and a dead socket never answers it.
_CLOSE_SECONDS = 1
# With one gateway of two hanging, they all miss the other once in 4,000 times.
_BRIEF_TRIES = 12
# TCP, TLS and the upgrade take four at most.
_ROUND_TRIPS_OF_A_TRY = 6


class Dialler:
    """Brief tries only run beside something that is given its full time, so a slow link loses nothing."""

    def __init__(self, route: Route) -> None:
        self._route = route
        # The latest that was seen.
        self.round_trip_seconds = 0.0
        self._spare: ClientConnection | None = None

    async def dial(self) -> ClientConnection:
        """The spare socket if there is one, or else the first to open."""
        if self._spare is None:
            patient, brief = asyncio.create_task(self._open()), asyncio.create_task(self.find_spare())
            brief.add_done_callback(lambda _: self._spare and patient.cancel())
            try:
                await asyncio.wait([patient])
            finally:
                brief.cancel()
                patient.cancel()
            if not patient.cancelled():
                self.drop_spare()
                return patient.result()
        websocket, self._spare = self._spare, None
        assert websocket is not None
        return websocket

    async def find_spare(self) -> bool:
        """Once an answer is overdue, try briefly again and again. True if a socket has opened."""
        clock = asyncio.get_running_loop().time
        seconds = max(self._route.timing.brief_seconds, _ROUND_TRIPS_OF_A_TRY * self.round_trip_seconds)
        due = clock() + seconds
        for _ in range(_BRIEF_TRIES):
            await asyncio.sleep(due - clock())
            due = clock() + seconds
            with suppress(OSError, EOFError, WebSocketException):
                async with asyncio.timeout_at(due):
                    self._spare = await self._open()
                return True
        return False

    def drop_spare(self) -> None:
        if self._spare is not None:
            self._spare.transport.abort()
            self._spare = None

    async def _open(self) -> ClientConnection:
        address, clock = self._route.address, asyncio.get_running_loop().time
        url, began = address.socket_url(self._route.code), clock()
        proxy = address.proxy_to(url)
        websocket = await connect(
            url,
            ssl=address.tls,
            proxy=proxy.url if proxy else None,
            compression=None,
            # With a bound, frames that nobody will read hide the answer to our goodbye.
            max_queue=None,
            ping_interval=None,
            open_timeout=None,
            close_timeout=_CLOSE_SECONDS,
        )
        # It took two at least.
        self.round_trip_seconds = (clock() - began) / 2
        return websocket
