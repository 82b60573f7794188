"""A seat's commands: one in flight at a time, each applied once however many sockets it takes."""

import asyncio
from collections import deque
from dataclasses import dataclass
from typing import Any

from msgspec import json

from fleetfire.client.errors import ClientError, Refused
from fleetfire.client.socket import Socket
from fleetfire.client.throttle import Throttle
from fleetfire.games.model import fields_of
from fleetfire.games.moves import Move
from fleetfire.protocol import events
from fleetfire.protocol.events import Event
from fleetfire.protocol.frames import Error, Welcome
from fleetfire.protocol.framing import MAX_FRAME_BYTES, MAX_INTEGER
from fleetfire.protocol.text import clean_text

_ANSWERS: dict[str, type[Event]] = {
    "READY": events.Readied,
    "FIRE": events.Fired,
    "REPORT": events.Reported,
    "DRAW": events.Drew,
    "REVEAL": events.Revealed,
    "CHAT": events.Chatted,
    "RESIGN": events.Resigned,
    "REMATCH": events.RematchOffered,
    "LEAVE": events.Left,
}

# Chat has a budget of its own. Waiting any longer for it would hold up the moves behind it.
_CHAT_PATIENCE_SECONDS = 1
# Timers are no finer than this.
_TIMER_GRAIN_SECONDS = 0.001


@dataclass(eq=False)
class _Command:
    kind: str
    fields: dict[str, Any]
    answer: asyncio.Future[Event]
    # 0 until it is first sent.
    id: int = 0

    def frame(self, command_id: int) -> str:
        return json.encode({"v": 2, "type": self.kind, "id": command_id, **self.fields}).decode()


class Outbox:
    def __init__(self) -> None:
        self._queue: deque[_Command] = deque()
        self._last_id = 0
        self._socket: Socket | None = None
        self._throttle: Throttle | None = None
        self._timer: asyncio.TimerHandle | None = None
        # Whether the first of the queue awaits its answer on the present socket.
        self._in_flight = False
        # After a reconnect that finds the command accepted: the `n` by which its event will have come.
        self._answered_by: int | None = None

    def put(self, kind: str, fields: Move | None) -> asyncio.Future[Event]:
        """Cancelling the future withdraws a command that has not been sent yet."""
        answer: asyncio.Future[Event] = asyncio.get_running_loop().create_future()
        command = _Command(kind, fields_of(fields) if fields else {}, answer)
        if len(command.frame(MAX_INTEGER).encode()) > MAX_FRAME_BYTES:
            raise Refused(f"A command may be {MAX_FRAME_BYTES} bytes at most.", "VALIDATION")
        self._queue.append(command)
        self._send_next()
        return answer

    def attach(self, socket: Socket, welcome: Welcome) -> None:
        self._socket = socket
        self._throttle = Throttle(welcome.limits, asyncio.get_running_loop().time())
        self._last_id = max(self._last_id, welcome.last_id)
        if self._queue and 0 < self._queue[0].id <= welcome.last_id:
            self._in_flight, self._answered_by = True, welcome.head
        self._send_next()

    def detach(self) -> None:
        self._socket, self._in_flight, self._answered_by = None, False, None
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def notice(self, event: Event, *, own: bool) -> None:
        if not self._queue:
            return
        command = self._queue[0]
        if own and event.id == command.id and isinstance(event, _ANSWERS[command.kind]):
            self._settle(event)
        elif self._answered_by is not None and event.n >= self._answered_by:
            self._settle(Refused("Another client has played this seat in the meantime.", "CONFLICT"))

    def refuse(self, error: Error) -> None:
        if not self._in_flight or self._answered_by is not None or self._throttle is None:
            return
        command = self._queue[0]
        wait = None if error.retry_after_ms is None else error.retry_after_ms / 1000
        out_of_chat = (
            command.kind == "CHAT" and error.id == command.id and (wait or 0) > _CHAT_PATIENCE_SECONDS
        )
        # A frame that was dropped unread has no id. If that was only a PING, the repeat does no harm.
        if error.code == "RATE_LIMITED" and error.id in (None, command.id) and not out_of_chat:
            self._throttle.hold(asyncio.get_running_loop().time(), wait)
            self._end_flight()
        elif error.id == command.id:
            self._settle(Refused(clean_text(error.detail), error.code, wait))

    def refuse_moves(self, refusal: Refused) -> None:
        """After a restore, and while detached. Chat and leaving make sense in any position, so they stay."""
        for command in list(self._queue):
            command.id = 0
            if command.kind not in ("CHAT", "LEAVE"):
                self._queue.remove(command)
                if not command.answer.cancelled():
                    command.answer.set_exception(refusal)

    def fail(self, error: ClientError) -> None:
        self.detach()
        while self._queue:
            self._settle(error)

    def _settle(self, outcome: Event | ClientError) -> None:
        answer = self._queue.popleft().answer
        if not answer.cancelled():
            if isinstance(outcome, ClientError):
                answer.set_exception(outcome)
            else:
                answer.set_result(outcome)
        self._end_flight()

    def _end_flight(self) -> None:
        self._in_flight, self._answered_by = False, None
        if self._socket is not None:
            self._socket.expect_nothing()
        self._send_next()

    def _send_next(self) -> None:
        if self._in_flight or self._timer is not None or self._socket is None or self._throttle is None:
            return
        while self._queue and not self._queue[0].id and self._queue[0].answer.cancelled():
            self._queue.popleft()
        if not self._queue:
            return
        loop = asyncio.get_running_loop()
        now = loop.time()
        if (wait := self._throttle.wait(now)) > _TIMER_GRAIN_SECONDS:
            self._timer = loop.call_later(wait, self._end_pause)
            return
        command = self._queue[0]
        if not command.id:
            command.id = self._last_id = self._last_id + 1
        self._in_flight = True
        self._throttle.spend(now)
        self._socket.send(command.frame(command.id))
        self._socket.expect_answer()

    def _end_pause(self) -> None:
        self._timer = None
        self._send_next()
