"""A v1 socket. Its seat is taken as it opens, and ends when it closes."""

from pydantic_core import from_json

from fleetfire.clock import Millis
from fleetfire.games.seats import Seat
from fleetfire.protocol import v1
from fleetfire.protocol.closes import Close
from fleetfire.protocol.framing import ErrorCode, by_type, encode
from fleetfire.server.rpc.messages import AttachV1
from fleetfire_gateway.metrics import SocketMetrics
from fleetfire_gateway.sockets.session import Session
from fleetfire_gateway.sockets.v1_translator import V1Translator

ROLES: dict[str, Seat] = {"host": "host", "client": "guest"}


class V1Session(Session):
    SHUTDOWN_CODE = Close.GOING_AWAY
    FULL_CODE = Close.RATE_LIMITED
    METRICS = SocketMetrics("v1", by_type(v1.Frame))

    role = ""

    def deliver(self, events: list[str]) -> None:
        for event in events:
            self._translator.read(from_json(event))
        self._pass_on()

    async def _begin(self) -> None:
        attached = await self._attach(
            AttachV1(self.code, str(self.address), self.number, ROLES.get(self.role))
        )
        assert attached.seat is not None
        self._translator = V1Translator(attached.seat)
        self._catch_up(attached)

    async def _handle(self, text: str) -> None:
        frame = self._parse(v1.parse_frame, text)
        command = self._translator.command_for(frame)
        concedes = isinstance(frame, v1.Result) and frame.outcome == "GAME_OVER"
        await self._act(encode(command) if command else None, encode(frame), concedes=concedes)
        self._translator.accepted(frame)
        self._pass_on()

    def _pass_on(self) -> None:
        for frame in self._translator.take_frames():
            self._send(encode(frame))
        if self._translator.ending is not None:
            self._close(self._translator.ending.code)

    def _close(self, code: Close, reason: str = "") -> None:
        # v1 is frozen, and has no code for "try again later".
        super()._close(Close.INTERNAL_ERROR if code is Close.TRY_AGAIN_LATER else code, reason)

    def _send_error(
        self, code: ErrorCode, detail: str, cause: str, retry_after: Millis | None = None
    ) -> None:
        self._send(encode(v1.Error(code=code, detail=detail)))
