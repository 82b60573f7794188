"""A client's WebSocket, with no task or queue of its own."""

import asyncio
import errno
from typing import Protocol, cast

from websockets.client import ClientProtocol
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

from fleetfire.client.address import ServerAddress
from fleetfire.protocol.room_code import RoomCode

_SHORTAGES = {errno.EMFILE: "out-of-files", errno.ENFILE: "out-of-files", errno.EADDRNOTAVAIL: "out-of-ports"}


class Receiver(Protocol):
    def on_open(self) -> None: ...

    def on_messages(self, messages: list[bytes]) -> None: ...


class Socket(asyncio.Protocol):
    _transport: asyncio.Transport

    def __init__(self, address: ServerAddress, code: RoomCode, receiver: Receiver) -> None:
        self._address = address
        self._core = ClientProtocol(parse_uri(address.socket_url(code)))
        self._receiver = receiver
        self._fragments = b""
        # Gives the close code and reason.
        self.closed: asyncio.Future[tuple[int, str]] = asyncio.get_running_loop().create_future()

    async def dial(self) -> None:
        uri, loop = self._core.uri, asyncio.get_running_loop()
        await loop.create_connection(lambda: self, uri.host, uri.port, ssl=self._address.tls)

    def send(self, text: bytes) -> None:
        if self._core.state is State.OPEN:
            self._core.send_text(text)
            self._flush()

    def abort(self) -> None:
        if hasattr(self, "_transport"):
            self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._core.send_request(self._core.connect())
        self._flush()

    def data_received(self, data: bytes) -> None:
        core = self._core
        core.receive_data(data)
        messages = []
        for event in core.events_received():
            if not isinstance(event, Frame):
                if core.state is State.OPEN:
                    self._receiver.on_open()
            elif event.opcode is Opcode.TEXT or event.opcode is Opcode.CONT:
                self._fragments += event.data
                if event.fin:
                    messages.append(self._fragments)
                    self._fragments = b""
        if messages:
            self._receiver.on_messages(messages)
        self._flush()
        if core.close_rcvd or core.handshake_exc or core.parser_exc:
            self._transport.close()

    def connection_lost(self, error: Exception | None) -> None:
        # It refers back to the core, and a run collects only the youngest cycles.
        self._core.parser.close()
        if not self.closed.done():
            close = self._core.close_rcvd
            self.closed.set_result((close.code, close.reason) if close else (CloseCode.ABNORMAL_CLOSURE, ""))

    def _flush(self) -> None:
        for data in self._core.data_to_send():
            if data and not self._transport.is_closing():
                self._transport.write(data)


def kind_of_failure(error: BaseException | None, otherwise: str) -> str:
    """Names a shortage on our own machine, if that is what caused an error."""
    while error is not None:
        if isinstance(error, OSError) and (kind := _SHORTAGES.get(error.errno or 0)):
            return kind
        error = error.__cause__ or error.__context__
    return otherwise
