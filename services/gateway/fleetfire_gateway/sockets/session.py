"""What v1 and v2 sockets share: metering, taking frames in order, and attaching to a room."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from time import perf_counter
from typing import TypeVar

import structlog
from msgspec.structs import replace

from fleetfire.clock import Clock, Millis, now
from fleetfire.games.seats import Seat
from fleetfire.protocol import frames, v1
from fleetfire.protocol.closes import Close
from fleetfire.protocol.framing import ErrorCode, FrameError
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.addresses import IpAddress
from fleetfire.server.refusal import Refusal
from fleetfire.server.refusal_codes import REFUSAL_CODES
from fleetfire.server.rpc.client import RoomsClient
from fleetfire.server.rpc.messages import Act, Attach, Attached, AttachV1, Detach, Done
from fleetfire.server.telemetry.refusals import count_refusal
from fleetfire.settings import Settings
from fleetfire_gateway.metrics import COMMAND_SECONDS, SocketMetrics
from fleetfire_gateway.sockets.admission import AdmissionQueue
from fleetfire_gateway.sockets.budget import MessageBudget
from fleetfire_gateway.sockets.feeds import Feeds
from fleetfire_gateway.sockets.socket import FRAMES_PER_SECOND, Socket

log = structlog.get_logger(__name__)

# Frames that wait behind one that rooms has not answered yet. A v2 client has none.
MAX_WAITING_FRAMES = 64
# The wait for admission. It is less than our clients wait for a WELCOME, so that rooms does no work for a
# client that is about to give up.
QUEUE_SECONDS = 3
ATTACH_PATIENCE_SECONDS = 10
# How long after a socket has closed we still try to give rooms its last frames, and word that it has gone.
WIND_UP_SECONDS = 600

F = TypeVar("F", bound=v1.Frame | frames.ClientFrame)


@dataclass(frozen=True)
class Backend:
    """What all the sessions of a gateway share."""

    settings: Settings
    rooms: RoomsClient
    feeds: Feeds
    arrivals: AdmissionQueue
    clock: Clock = now
    departures: AdmissionQueue = field(default_factory=AdmissionQueue)


class Session(ABC):
    # What its socket is closed with when the gateway shuts down, and when it has no place for one more.
    SHUTDOWN_CODE: Close
    FULL_CODE: Close
    METRICS: SocketMetrics

    def __init__(
        self, backend: Backend, socket: Socket, number: int, address: IpAddress, code: RoomCode | None
    ):
        self.socket = socket
        self.number = number
        self.address = address
        self.code = code
        self.seat: Seat | None = None
        self.seen: int | None = None
        self.latest: str | None = None
        self.dated: Millis = 0
        self.checked = 0
        self._backend = backend
        self._loop = asyncio.get_running_loop()
        self.opened_at = self._loop.time()
        settings = backend.settings
        self._budget = MessageBudget(settings.messages_per_second, settings.message_burst, self.opened_at)
        self._set_rate(settings.messages_per_second, settings.message_burst)
        self._waiting: deque[str] = deque()
        self._woken: asyncio.Future[None] | None = None
        # Numbers this socket's commands, so that rooms can tell a retry from a new one.
        self._serial = 0
        # Whether rooms must be told when the socket ends, and whether that end was the server's doing.
        self._may_hold_seat = False
        self._our_fault = False
        self._wind_up: asyncio.Timeout | None = None

    @abstractmethod
    async def _begin(self) -> None: ...

    @abstractmethod
    async def _handle(self, text: str) -> None:
        """Raises `FrameError` or `Refusal`."""

    @abstractmethod
    def _send_error(
        self, code: ErrorCode, detail: str, cause: str, retry_after: Millis | None = None
    ) -> None:
        """`cause` is the frame at fault."""

    @abstractmethod
    def deliver(self, events: list[str]) -> None: ...

    def _answer_at_once(self, text: str) -> bool:
        """Deal with a frame that need not wait its turn, and say whether this was one."""
        return False

    def on_text(self, text: str) -> None:
        retry_after = self._budget.spend(self._loop.time())
        if retry_after is None and self._answer_at_once(text):
            return
        if retry_after is not None or len(self._waiting) >= self._max_waiting:
            count_refusal("messages")
            self._send_error("RATE_LIMITED", "Too many messages. Slow down.", text, retry_after or 1000)
            return
        self._waiting.append(text)
        self._wake_up()

    def on_open(self) -> None:
        self.METRICS.open.inc()
        self.socket.keep_alive(self._backend.settings.keep_alive_seconds)

    def on_end(self, code: int) -> None:
        self.METRICS.open.dec()
        self.METRICS.count_close(code)
        if self.seat is not None:
            self._log(
                "socket closed", close_code=int(code), seconds=round(self._loop.time() - self.opened_at)
            )
        if self.code is not None:
            self._backend.feeds.leave(self.code, self)
        if self._wind_up is not None:
            self._wind_up.reschedule(self._loop.time() + WIND_UP_SECONDS)
        self._wake_up()

    def turn_away(self, refusal: Refusal) -> None:
        if refusal.reason == "replaced":
            self._may_hold_seat = False
        elif refusal.reason == "internal-error":
            self._our_fault = True
        self._close(REFUSAL_CODES[refusal.reason].close, refusal.detail)

    def interrupt(self, code: Close, reason: str) -> None:
        """Close for a reason of the server's own, which must not cost the player time."""
        self._our_fault = True
        self._close(code, reason)

    async def run(self) -> None:
        try:
            async with asyncio.timeout(None if self.socket.is_open else WIND_UP_SECONDS) as self._wind_up:
                try:
                    await self._take_frames()
                except Refusal as refusal:
                    self.turn_away(refusal)
                except Exception:
                    log.exception("a socket failed", room=self.code)
                    self.interrupt(Close.INTERNAL_ERROR, "The server made a mistake.")
                await self._detach()
        except TimeoutError:
            log.warning("could not tell rooms that a socket had gone", room=self.code)
        finally:
            self._wind_up = None

    async def _take_frames(self) -> None:
        await self._begin()
        # What a client sent before it hung up still counts: a QUIT or a LEAVE, above all.
        while self.socket.is_open or self._waiting:
            if not self._waiting:
                self._woken = self._loop.create_future()
                await self._woken
                continue
            text = self._waiting.popleft()
            try:
                await self._handle(text)
            except FrameError as fault:
                self._send_error(fault.code, fault.detail, text)
                if fault.code == "VERSION_MISMATCH":
                    self._close(Close.VERSION_MISMATCH, fault.detail)

    async def _attach(self, request: Attach | AttachV1) -> Attached:
        async with self._backend.arrivals.turn(within=QUEUE_SECONDS):
            if self.code is not None and self.socket.is_open:
                self._backend.feeds.enter(self.code, self)
            self._may_hold_seat = True
            try:
                attached = await self._backend.rooms.ask(request, Attached, patience=ATTACH_PATIENCE_SECONDS)
            except Refusal as refusal:
                # With no answer, there is no knowing whether the seat was taken.
                self._may_hold_seat = self._our_fault = refusal.reason == "unavailable"
                raise
        self.seat = attached.seat
        if self.seat is not None and self.socket.is_open:
            self._log("socket opened", protocol=self.METRICS.protocol)
        self._may_hold_seat = attached.seat is not None
        self._set_rate(attached.messages_per_second, attached.message_burst)
        return attached

    def _catch_up(self, attached: Attached) -> None:
        assert self.code is not None
        self.seen, self.checked = attached.head - attached.count, self._backend.rooms.outages
        self._backend.feeds.offer(self.code, attached.head, attached.events)

    async def _act(self, command: str | None, v1_frame: str | None = None, *, concedes: bool = False) -> None:
        """Have a command applied. Raises `FrameError` if it is refused and the socket can stay open."""
        code, feeds = self.code, self._backend.feeds
        assert code is not None and self.seat is not None
        self._serial += 1
        request = Act(code, self.seat, self.number, self._serial, command, v1_frame, concedes)
        began = perf_counter()
        try:
            done = await self._insist(request)
        except Refusal as refusal:
            if error := REFUSAL_CODES[refusal.reason].error:
                raise FrameError(error, refusal.detail) from None
            if refusal.reason != "no-such-room":
                raise
            # The room has just closed, and its last events say why.
            feeds.sync(code)
        else:
            if done.head != self.seen:
                feeds.offer(code, done.head, [])
        finally:
            COMMAND_SECONDS.observe(perf_counter() - began)

    async def _insist(self, request: Act) -> Done:
        """Through any outage, unless it leaves the room other than the player saw it."""
        rooms = self._backend.rooms
        while True:
            while self.checked != (outages := rooms.outages):
                await self._backend.feeds.check(request.code, self)
            try:
                return await rooms.ask(request, Done)
            except Refusal as refusal:
                if refusal.reason != "unavailable" or outages == rooms.outages:
                    raise
            request = replace(request, is_retry=True)

    async def _detach(self) -> None:
        if self._may_hold_seat and self.code is not None:
            async with self._backend.departures.turn():
                with suppress(Refusal):
                    await self._backend.rooms.ask(Detach(self.code, self.number, self._our_fault), Done)

    def _parse(self, parse: Callable[[str], F], text: str) -> F:
        try:
            frame = parse(text)
        except FrameError:
            self.METRICS.invalid.inc()
            raise
        self.METRICS.received[frame.type].inc()
        return frame

    def _send(self, text: str) -> None:
        self.METRICS.sent.inc()
        self.socket.send(text)

    def _room_has_closed(self, code: Close, reason: str = "") -> None:
        self._may_hold_seat = False
        self._close(code, reason)

    def _close(self, code: Close, reason: str = "") -> None:
        self._waiting.clear()
        self.socket.close(code, reason)

    def _set_rate(self, per_second: float, burst: int) -> None:
        self._budget.grant(per_second, burst)
        self._max_waiting = max(burst, MAX_WAITING_FRAMES)
        self.socket.frames_per_second = max(FRAMES_PER_SECOND, 2 * per_second, 2 * burst)

    def _log(self, message: str, **fields: object) -> None:
        """For seats only, whose connections are rationed. Anyone else could fill the log."""
        log.info(message, room=self.code, seat=self.seat, socket=self.number, **fields)

    def _wake_up(self) -> None:
        if self._woken is not None and not self._woken.done():
            self._woken.set_result(None)
