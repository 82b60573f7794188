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

from benchmarks.chaos.evidence import Frame, RecordedSocket

# Where the sockets that the current task and its children open are recorded.
seat_sockets: ContextVar[list[RecordedSocket]] = ContextVar("seat_sockets")


class _RecordingConnection(ClientConnection):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._recorded = RecordedSocket()
        seat_sockets.get().append(self._recorded)
        self._send_text = self.protocol.send_text
        self.protocol.send_text = self._record_and_send  # type: ignore[method-assign]

    def process_event(self, event: Event) -> None:
        if isinstance(event, WireFrame) and event.opcode is Opcode.TEXT:
            self._recorded.received.append(Frame(time.monotonic(), bytes(event.data).decode()))
        super().process_event(event)

    def _record_and_send(self, data: Any, fin: bool = True) -> None:
        self._recorded.sent.append(Frame(time.monotonic(), bytes(data).decode()))
        self._send_text(data, fin)


def recording_frames() -> AbstractContextManager[object]:
    return patch(
        "fleetfire.client.dialling.connect", partial(connect, create_connection=_RecordingConnection)
    )
