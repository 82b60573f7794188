"""One WebSocket, driven straight from the transport by the `websockets` protocol core.

It does not go through ASGI, which would cost several tasks and queues for each socket, hide a client that
has stopped reading, and leave the close code at shutdown to uvicorn.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Protocol, cast

from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol

from fleetfire.protocol.closes import Close
from fleetfire.protocol.framing import MAX_FRAME_BYTES
from fleetfire.server.http.responses import SECURITY_HEADERS, problem_on_the_wire
from fleetfire.server.telemetry.refusals import count_refusal

# More than the catch-up of the longest log that a room can have.
MAX_UNSENT_BYTES = 8_000_000
# How long a client has to answer our close frame.
CLOSING_SECONDS = 2
# The most that a close frame can carry.
MAX_REASON_BYTES = 123
# WebSocket frames of any kind that a socket may send in one second before it is read more slowly.
FRAMES_PER_SECOND = 500
# One read can hold 40,000 empty frames. Taken in slices, a flood is noticed before it holds up other games.
SLICE_BYTES = 4096

# The library would log every client's mistakes and every opening and closing.
_QUIET = logging.getLogger("fleetfire.websockets")
_QUIET.setLevel(logging.CRITICAL)


class SocketHandler(Protocol):
    def on_text(self, text: str) -> None: ...

    def on_end(self, code: int) -> None:
        """Called once, when either side begins to close or the connection is lost."""


# Takes a socket that asks to open, and gives None if there is nothing at its path. Otherwise it gives a
# function to call once the handshake is done, which returns the handler, or closes the socket and gives None.
Route = Callable[["Socket", Request], Callable[[], SocketHandler | None] | None]


def text_frame(payload: bytes) -> bytes:
    """One whole text frame (RFC 6455, 5.2). Every event is sent as one, and the core's way costs more."""
    size = len(payload)
    if size < 126:
        return b"\x81%c%b" % (size, payload)
    if size <= 0xFFFF:
        return b"\x81\x7e%b%b" % (size.to_bytes(2), payload)
    return b"\x81\x7f%b%b" % (size.to_bytes(8), payload)


class Socket(asyncio.Protocol):
    def __init__(self, route: Route, send_timeout: float) -> None:
        self._route = route
        self._send_timeout = send_timeout
        self._core = ServerProtocol(max_size=MAX_FRAME_BYTES, logger=_QUIET)
        self._loop = asyncio.get_running_loop()
        self._handler: SocketHandler | None = None
        self._fragments = b""
        # Aborts the connection: set while the client is not reading, and while closing.
        self._deadline: asyncio.TimerHandle | None = None
        self._frames_since = self._loop.time()
        self._frames = 0
        self._next_ping: asyncio.TimerHandle | None = None
        self._awaits_pong = False
        self.frames_per_second: float = FRAMES_PER_SECOND
        self.is_open = False
        self.peer = ""

    def send(self, text: str) -> None:
        if self.is_open and self._core.state is State.OPEN and not self._transport.is_closing():
            self._transport.write(text_frame(text.encode()))
            self._bound_unsent()

    def close(self, code: Close, reason: str = "") -> None:
        if self.is_open and self._core.state is State.OPEN:
            self._core.send_close(code, reason.encode()[:MAX_REASON_BYTES].decode(errors="ignore"))
            self._flush()
        self._end(code)

    def keep_alive(self, seconds: float) -> None:
        """From now on ping so often, and give up on a client that has said nothing since the last ping."""
        if self._next_ping is not None:
            self._next_ping.cancel()
        self._next_ping = self._loop.call_later(seconds, self._ping, seconds) if self.is_open else None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self.peer = (transport.get_extra_info("peername") or ("",))[0]

    def connection_lost(self, exc: Exception | None) -> None:
        self._end(CloseCode.ABNORMAL_CLOSURE)
        self._set_deadline(None)

    def pause_writing(self) -> None:
        if self.is_open:
            self._set_deadline(self._send_timeout)

    def resume_writing(self) -> None:
        if self.is_open:
            self._set_deadline(None)

    def data_received(self, data: bytes) -> None:
        self._awaits_pong = False
        for start in range(0, len(data), SLICE_BYTES):
            end = start + SLICE_BYTES
            pause = self._pause_after(self._take(data[start:end]))
            if self._transport.is_closing():
                return
            if pause > 0:
                count_refusal("flood")
                self._transport.pause_reading()
                self._loop.call_later(pause, self._resume_reading, data[end:])
                return

    def _take(self, data: bytes) -> int:
        """Act on these bytes, and say how many frames they completed."""
        core = self._core
        core.receive_data(data)
        events = core.events_received()
        for event in events:
            if isinstance(event, Frame):
                self._receive(event)
            elif isinstance(event, Request):
                self._open(event)
        if core.handshake_exc is not None and not events:
            self._refuse(core.reject(HTTPStatus.BAD_REQUEST, ""), "That is not a WebSocket handshake.")
        self._flush()
        if core.state is not State.OPEN:
            closing = core.close_rcvd or core.close_sent
            if self.is_open and core.close_rcvd is None and closing and closing.code == Close.FRAME_TOO_BIG:
                count_refusal("frame_size")
            self._end(closing.code if closing else CloseCode.ABNORMAL_CLOSURE)
        return len(events)

    def _open(self, request: Request) -> None:
        begin = self._route(self, request)
        response = self._core.accept(request) if begin else self._core.reject(HTTPStatus.NOT_FOUND, "")
        if begin is None:
            self._refuse(response, "There is no WebSocket at this address.")
        elif response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            self._refuse(response, "That is not a WebSocket handshake.")
        else:
            response.headers.update(SECURITY_HEADERS)
            self._core.send_response(response)
            self._flush()
            self.is_open = True
            self._handler = begin()

    def _refuse(self, response: Response, detail: str) -> None:
        status = response.status_code
        kind = {404: "not-found", 405: "method-not-allowed"}.get(status, "bad-request")
        # Those with which the core says what a handshake needs.
        advice = {name: response.headers[name] for name in ("Allow", "Upgrade") if name in response.headers}
        self._core.data_to_send()
        self._transport.write(problem_on_the_wire(status, kind, detail, advice))
        self._transport.close()

    def _receive(self, frame: Frame) -> None:
        if self._handler is None:
            return
        if frame.opcode is Opcode.BINARY:
            self.close(Close.BINARY_FRAME, "Frames must be text.")
        elif frame.opcode is Opcode.TEXT or frame.opcode is Opcode.CONT:
            self._fragments += frame.data
            if frame.fin:
                message, self._fragments = self._fragments, b""
                self._hand_on(message, self._handler)

    def _hand_on(self, message: bytes, handler: SocketHandler) -> None:
        try:
            text = message.decode()
        except UnicodeDecodeError:
            self.close(Close.INVALID_UTF8, "Text must be UTF-8.")
        else:
            handler.on_text(text)

    def _ping(self, seconds: float) -> None:
        if self._awaits_pong:
            self.close(Close.INTERNAL_ERROR, "No answer to a ping.")
        else:
            self._awaits_pong = True
            self._core.send_ping(b"")
            self._flush()
            self.keep_alive(seconds)

    def _flush(self) -> None:
        transport = self._transport
        for data in self._core.data_to_send():
            if transport.is_closing():
                return
            if data:
                transport.write(data)
            else:
                # A full close while the client still sends would be a reset, and lose our close code.
                with suppress(OSError):
                    transport.write_eof()
        self._bound_unsent()

    def _bound_unsent(self) -> None:
        if self._deadline is not None and self._transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            self._abort()

    def _pause_after(self, frames: int) -> float:
        self._frames += frames
        if self._frames < self.frames_per_second:
            return 0
        now = self._loop.time()
        pause = self._frames / self.frames_per_second - (now - self._frames_since)
        self._frames, self._frames_since = 0, now + max(pause, 0)
        return pause

    def _resume_reading(self, unread: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.resume_reading()
            self.data_received(unread)

    def _end(self, code: int) -> None:
        if self.is_open:
            self.is_open = False
            self._set_deadline(CLOSING_SECONDS)
        if self._next_ping is not None:
            self._next_ping.cancel()
        handler, self._handler = self._handler, None
        if handler is not None:
            handler.on_end(code)

    def _abort(self) -> None:
        if self.is_open:
            count_refusal("slow_reader")
        self._transport.abort()

    def _set_deadline(self, seconds: float | None) -> None:
        if self._deadline is not None:
            self._deadline.cancel()
        self._deadline = None if seconds is None else self._loop.call_later(seconds, self._abort)
