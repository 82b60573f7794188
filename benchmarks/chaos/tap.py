"""Records the real client's frames at its sockets, underneath all of its own logic."""

import time
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import partial
from typing import Any
from unittest.mock import patch

from websockets.asyncio.client import ClientConnection, connect
from websockets.frames import Frame as WireFrame
from websockets.frames import Opcode
from websockets.protocol import Event

from benchmarks.chaos.evidence import Frame, SocketTape

# Where the sockets that the current task and its children open are recorded.
seat_tape: ContextVar[list[SocketTape]] = ContextVar("seat_tape")


class _TappedSocket(ClientConnection):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._tape = SocketTape()
        seat_tape.get().append(self._tape)
        self._send_text = self.protocol.send_text
        self.protocol.send_text = self._record_and_send  # type: ignore[method-assign]

    def process_event(self, event: Event) -> None:
        if isinstance(event, WireFrame) and event.opcode is Opcode.TEXT:
            self._tape.received.append(Frame(time.monotonic(), bytes(event.data).decode()))
        super().process_event(event)

    def _record_and_send(self, data: Any, fin: bool = True) -> None:
        self._tape.sent.append(Frame(time.monotonic(), bytes(data).decode()))
        self._send_text(data, fin)


def tapping() -> AbstractContextManager[object]:
    return patch("fleetfire.client.dialling.connect", partial(connect, create_connection=_TappedSocket))
