"""HTTP mode. The page sends no cookie or token, so a game belongs to an address and a make of browser."""

from collections.abc import Callable
from typing import Any

import structlog
from pydantic import ValidationError
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from fleetfire_bridges.bodies import read_at_most
from fleetfire_bridges.line.game import WELCOME, PageGame
from fleetfire_bridges.line.wire import Node
from fleetfire_bridges.metrics import BridgeMetrics

log = structlog.get_logger(__name__)

MAX_BODY_BYTES = 4096
# More than two people make while one is being answered.
MAX_WAITING_CLICKS = 8
# A finished game has no room. It is kept only to tell a late click who won.
_FINISHED_KEPT = 1000

_Page = tuple[str, int]


class Pages:
    def __init__(
        self,
        new_game: Callable[[str], PageGame],
        address_of: Callable[[HTTPConnection], str],
        metrics: BridgeMetrics,
    ) -> None:
        self._new_game = new_game
        self._address_of = address_of
        self._metrics = metrics
        self._games: dict[_Page, PageGame] = {}
        self.routes = [
            Route("/initialize", self._initialize),
            Route("/node-clicked", self._click, methods=["POST"]),
            Route("/error", self._note_error, methods=["POST"]),
        ]

    async def _initialize(self, request: Request) -> Response:
        self._metrics.accepted.inc()
        if game := self._games.pop(self._page_of(request), None):
            game.abandon()
        return _json(WELCOME.fields())

    async def _click(self, request: Request) -> Response:
        try:
            node = Node.model_validate_json(await _body_of(request))
        except ValidationError:
            self._metrics.invalid.inc()
            return _json({"msg": "ERROR", "body": 'Send a node, such as {"x":0,"y":2}.'}, 400)
        page = self._page_of(request)
        game = self._games.get(page) or self._begin(page)
        if game.clicks >= MAX_WAITING_CLICKS:
            self._metrics.refused.inc()
            return _json({"msg": "ERROR", "body": "Wait for the answers to your earlier clicks."}, 429)
        self._metrics.accepted.inc()
        try:
            return _json((await game.click(node)).fields())
        finally:
            if not game.begun and not game.clicks and self._games.get(page) is game:
                del self._games[page]

    async def _note_error(self, request: Request) -> Response:
        self._metrics.accepted.inc()
        log.debug("the page reported an error", text=(await _body_of(request))[:200].decode(errors="replace"))
        return _json({})

    def _begin(self, page: _Page) -> PageGame:
        finished = [earlier for earlier, game in self._games.items() if game.over]
        for earlier in finished[:-_FINISHED_KEPT]:
            del self._games[earlier]
        game = self._games[page] = self._new_game(page[0])
        return game

    def _page_of(self, request: Request) -> _Page:
        return self._address_of(request), hash(request.headers.get("User-Agent"))


async def _body_of(request: Request) -> bytes:
    """Whatever its content type. Empty if it is too long, or was cut off."""
    try:
        return await read_at_most(MAX_BODY_BYTES, request.stream()) or b""
    except ClientDisconnect:
        return b""


def _json(fields: dict[str, Any], status: int = 200) -> Response:
    return JSONResponse(fields, status, {"Cache-Control": "no-store"})
