"""WebSocket mode: a game for each connection."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import structlog
from pydantic import ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from fleetfire_bridges.line.game import WELCOME, PageGame
from fleetfire_bridges.line.wire import Frame, Node, PageReply
from fleetfire_bridges.metrics import BridgeMetrics

log = structlog.get_logger(__name__)

# The page repeats only its last request, but its players may click on while that one is under way.
_REMEMBERED = 32
_EXPECTED = 'Send {"id":1,"msg":"INITIALIZE"} or {"id":2,"msg":"NODE_CLICKED","body":{"x":0,"y":2}}.'
_RECONNECTED = "The connection was lost, so this is a new game. Reload the page to clear the board."


class SocketGame:
    def __init__(self, new_game: Callable[[], PageGame], metrics: BridgeMetrics) -> None:
        self._new_game = new_game
        self._metrics = metrics
        self._game = new_game()
        self._replies: dict[int, PageReply] = {}

    async def hold(self, socket: WebSocket) -> None:
        try:
            with suppress(WebSocketDisconnect):
                await socket.accept()
                while (message := await socket.receive())["type"] == "websocket.receive":
                    if answer := await self._answer(message.get("text") or message.get("bytes") or ""):
                        await socket.send_json(answer)
        finally:
            self._game.abandon()

    async def _answer(self, text: str | bytes) -> dict[str, Any] | None:
        try:
            frame = Frame.model_validate_json(text)
        except ValidationError:
            return self._complain(0)
        if frame.msg == "ERROR":
            self._metrics.accepted.inc()
            log.debug("the page reported an error", text=str(frame.body)[:200])
            return None
        reply = self._replies.get(frame.id) or await self._apply(frame)
        if reply is None:
            return self._complain(frame.id)
        self._metrics.accepted.inc()
        self._replies[frame.id] = reply
        if len(self._replies) > _REMEMBERED:
            del self._replies[next(iter(self._replies))]
        return {"id": frame.id, **reply.fields()}

    async def _apply(self, frame: Frame) -> PageReply | None:
        if frame.msg == "INITIALIZE":
            self._game.abandon()
            self._game = self._new_game()
            return WELCOME
        if frame.msg != "NODE_CLICKED":
            return None
        try:
            node = Node.model_validate(frame.body)
        except ValidationError:
            return None
        reply = await self._game.click(node)
        # A page that begins with a click has reconnected, and still shows the lines of its last game.
        return reply._replace(message=_RECONNECTED) if self._game.begun and not self._replies else reply

    def _complain(self, frame_id: int) -> dict[str, Any]:
        self._metrics.invalid.inc()
        return {"id": frame_id, "msg": "ERROR", "body": _EXPECTED}
