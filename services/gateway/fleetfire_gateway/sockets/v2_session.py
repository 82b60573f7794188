"""A v2 socket. Events pass through as the text that rooms wrote."""

from collections.abc import Callable

from fleetfire.clock import Millis, millis
from fleetfire.protocol import frames
from fleetfire.protocol.closes import Close
from fleetfire.protocol.events import for_spectator, type_of
from fleetfire.protocol.framing import ErrorCode, FrameError, by_type, encode
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.messages import Attach
from fleetfire.server.telemetry.refusals import count_refusal
from fleetfire.server.tokens import hash_token
from fleetfire_gateway.metrics import SocketMetrics
from fleetfire_gateway.sockets.session import Session

_PONG = encode(frames.Pong())
# Until a quick match has begun. A dead link is found within two of these, and keeps no stranger waiting.
STRANGER_PING_SECONDS = 3


class V2Session(Session):
    SHUTDOWN_CODE = Close.RESTARTING
    FULL_CODE = Close.TRY_AGAIN_LATER
    METRICS = SocketMetrics("v2", by_type(frames.ClientFrame))

    on_hello: Callable[["V2Session"], None]
    _knows_of_outage = False
    _awaits_start = False

    @property
    def is_movable(self) -> bool:
        """A stranger's match would fall through without its socket."""
        return self.socket.is_open and self.seen is not None and not self._awaits_start

    def tell_of_outage(self, *, is_on: bool) -> None:
        """Only after its WELCOME, which a client may expect to come first."""
        if is_on != self._knows_of_outage and self.seen is not None:
            self._knows_of_outage = is_on
            self._send(encode(frames.Outage(over=not is_on)))

    def deliver(self, events: list[str]) -> None:
        for event in events:
            self._send(event if self.seat else for_spectator(event))
        if self._awaits_start and any(type_of(event) in ("REPORTED", "DREW") for event in events):
            self._awaits_start = False
            self.socket.keep_alive(self._backend.settings.keep_alive_seconds)
        if type_of(events[-1]) == "CLOSED":
            self._room_has_closed(Close.NORMAL)

    async def _begin(self) -> None:
        if self.code is None:
            raise Refusal("bad-request", "That is not a room code.")

    def _answer_at_once(self, text: str) -> bool:
        """A PING asks whether the socket is alive, so it must not wait behind a command that is held up."""
        try:
            is_ping = '"PING"' in text and isinstance(frames.parse_client_frame(text), frames.Ping)
        except FrameError:
            return False
        if is_ping and self.seen is not None:
            self.METRICS.received["PING"].inc()
            self._send(_PONG)
            return True
        return False

    async def _handle(self, text: str) -> None:
        frame = self._parse(frames.parse_client_frame, text)
        if isinstance(frame, frames.Hello):
            await self._hello(frame)
        elif self.seen is None:
            raise FrameError("CONFLICT", "Say HELLO first.")
        elif isinstance(frame, frames.Ping):  # One that came before its HELLO was answered.
            self._send(_PONG)
        elif self.seat is None:
            raise FrameError("VALIDATION", "A spectator can only watch.")
        else:
            await self._act(text)

    async def _hello(self, hello: frames.Hello) -> None:
        if self.seen is not None:
            raise FrameError("CONFLICT", "You have already said HELLO.")
        assert self.code is not None
        self.on_hello(self)
        feeds = self._backend.feeds
        # Dated by its socket's opening: a HELLO that we read after a freeze may have been sent long before.
        self.dated = self._backend.clock() - millis(self._loop.time() - self.opened_at)
        attached = await self._attach(
            Attach(
                self.code,
                str(self.address),
                self.number,
                self.dated,
                None if hello.token is None else hash_token(hello.token),
                hello.since,
                hello.client,
                hello.attempt,
            )
        )
        if attached.seat is None and feeds.spectators(self.code) >= attached.max_spectators:
            count_refusal("spectators")
            raise Refusal("overloaded", "This room has as many spectators as it can hold.")
        limits = frames.Limits(
            messages_per_second=attached.messages_per_second, message_burst=attached.message_burst
        )
        welcome = frames.Welcome(
            seat=attached.seat, head=attached.head, last_id=attached.last_id, now=attached.now, limits=limits
        )
        if attached.awaits_start:
            self._awaits_start = True
            self.socket.keep_alive(min(self._backend.settings.keep_alive_seconds, STRANGER_PING_SECONDS))
        self._send(encode(welcome))
        self._catch_up(attached)

    def _send_error(
        self, code: ErrorCode, detail: str, cause: str, retry_after: Millis | None = None
    ) -> None:
        error = frames.Error(id=frames.id_in(cause), code=code, detail=detail, retry_after_ms=retry_after)
        self._send(encode(error))
