"""uvicorn's HTTP protocol, with bounds on what a client may send. No other module touches its inner parts."""

import asyncio
from collections.abc import Callable
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from fleetfire.server.http.responses import problem_on_the_wire
from fleetfire.server.telemetry.refusals import Limit, count_refusal

# uvicorn bounds none of these. Browsers send a few kilobytes, at once, and wait for the answer.
MAX_HEAD_BYTES = 32_768
# All that follows a head. A route that reads its body has a lower limit, and answers 413.
MAX_TAIL_BYTES = 1_000_000
# For the head, and again for the body.
REQUEST_SECONDS = 15
MAX_PIPELINED = 16


class BoundedHttp(HttpToolsProtocol):
    """Bounds a request's size, the time that it may take, and how many may wait behind it."""

    # Of the request that is being read. None once its head is complete.
    _head_bytes: int | None = 0
    _tail_bytes = 0
    _timer: asyncio.TimerHandle | None = None
    _answering: RequestResponseCycle | None = None

    def __init__(self, *, max_connections: int | None, **uvicorns: Any) -> None:
        super().__init__(**uvicorns)
        self._max_connections = max_connections

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._set_timer(self.timeout_keep_alive, transport.abort)
        if self._max_connections is not None and len(self.connections) > self._max_connections:
            transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        # uvicorn tells only the newest request, so one that is ahead of it would write to a closed socket.
        if self._answering is not None and not self._answering.response_complete:
            self._answering.disconnected = True
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            if self._head_bytes == 0:
                self._set_timer(REQUEST_SECONDS, self._give_up)
            allowed = MAX_HEAD_BYTES - self._head_bytes
            if len(data) > allowed and b"\r\n\r\n" not in data[:allowed]:
                count_refusal("request_size")
                self._refuse(431, "too-large", "The request's headers are too large.")
                return
            self._head_bytes += len(data)
        else:
            self._tail_bytes += len(data)
            if self._tail_bytes > MAX_TAIL_BYTES:
                self._give_up("request_size")
                return
        self._unset_keepalive_if_required()
        self._parse(data)

    def on_headers_complete(self) -> None:
        if len(self.pipeline) >= MAX_PIPELINED:
            self._give_up("flood")
            raise ConnectionAbortedError("Raising is the only way to stop the parser.")
        self._head_bytes, self._tail_bytes = None, 0
        self._set_timer(REQUEST_SECONDS, self._give_up)
        if not self._declines_upgrade():
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        # uvicorn's own timer waits for the answer to be sent, which a client that does not read prevents.
        self._set_timer(self.timeout_keep_alive, self.transport.abort)
        if not self._declines_upgrade():
            super().on_message_complete()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        super()._start_asgi_task(cycle, app)

    def _parse(self, data: bytes) -> None:
        """The parser skips the body of a request that offers an upgrade, as curl and Java do for HTTP/2.

        So such a request is parsed a second time, without its offer.
        """
        unread: list[bytes | memoryview] = [memoryview(data)]
        while unread:
            piece = unread.pop()
            try:
                self.parser.feed_data(piece)
            except httptools.HttpParserError:
                self._refuse(400, "bad-request", "That is not a valid HTTP request.")
                return
            except httptools.HttpParserUpgrade as upgrade:
                if self._should_upgrade():
                    self._upgrade()
                    return
                if self._declines_upgrade():
                    unread += [piece[upgrade.args[0] :], self._head_without_upgrade()]
                    # The old one ignores all that follows a request with `Connection: close`.
                    self.parser = httptools.HttpRequestParser(self)
                    self.parser.set_dangerous_leniencies(lenient_data_after_close=True)

    def _upgrade(self) -> None:
        if self._answering is not None and not self._answering.response_complete:
            # An earlier request's answer would land among the frames.
            self._refuse(400, "bad-request", "A handshake must wait for the answers to earlier requests.")
        else:
            self._stop_timer()
            self.handle_websocket_upgrade()
            # It refers back to this protocol, which would then wait for the garbage collector.
            del self.parser

    def _declines_upgrade(self) -> bool:
        offered = self.parser.should_upgrade() and any(name == b"upgrade" for name, _ in self.headers)
        return offered and not self._should_upgrade()

    def _head_without_upgrade(self) -> bytes:
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        return b"\r\n".join(lines) + b"\r\n\r\n"

    def _refuse(self, status: int, kind: str, detail: str) -> None:
        if not self.transport.is_closing():
            self.transport.write(problem_on_the_wire(status, kind, detail))
            self.transport.close()

    def _give_up(self, limit: Limit = "request_time") -> None:
        count_refusal(limit)
        self.transport.abort()

    def _set_timer(self, seconds: float, action: Callable[[], None]) -> None:
        self._stop_timer()
        self._timer = self.loop.call_later(seconds, action)

    def _stop_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
