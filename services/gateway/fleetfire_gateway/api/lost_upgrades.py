"""A WebSocket's handshake that arrives as a plain request, because a proxy has dropped its `Upgrade`."""

import math

import structlog
from fastapi import Request

from fleetfire.games.errors import Malformed

log = structlog.get_logger(__name__)

# Every open page tries again each few seconds.
WARNING_GAP_SECONDS = 60


class LostUpgrades:
    def __init__(self) -> None:
        self._warned_at = -math.inf

    def refuse(self, request: Request, *, now: float) -> None:
        """Does nothing for any other request."""
        if not request.scope["path"].startswith("/ws/") or "sec-websocket-key" not in request.headers:
            return
        if now - self._warned_at >= WARNING_GAP_SECONDS:
            self._warned_at = now
            log.warning(
                "a proxy is not passing WebSockets on",
                remedy="have it use HTTP/1.1 and forward the Upgrade and Connection headers",
            )
        raise Malformed("This WebSocket handshake has lost its Upgrade. A proxy must pass WebSockets on.")
