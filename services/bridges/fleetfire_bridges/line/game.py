"""One page's game: two clicks make a line, and the room says whether it may be drawn."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from fleetfire import ClientError, Refused
from fleetfire.client.errors import MOVES_LOST
from fleetfire.games.board import Cell
from fleetfire.strategies.line.view import LineView
from fleetfire_bridges.line.room import PLAYERS, SharedRoom
from fleetfire_bridges.line.wire import Node, PageReply, ReplyKind

_GAME_OVER = "Game Over"
_AGAIN = "Reload the page to play again."


def _awaiting(player: str) -> str:
    return f"Awaiting {player}'s Move"


WELCOME = PageReply("INITIALIZE", PLAYERS["host"], _awaiting(PLAYERS["host"]))


class PageGame:
    """It has no room until the first click, so a page that is only looked at costs the server nothing."""

    def __init__(self, open_room: Callable[[], SharedRoom]) -> None:
        self._open_room = open_room
        self._room: SharedRoom | None = None
        self._start: Cell | None = None
        self._one_at_a_time = asyncio.Lock()
        self._abandoned = False
        # Those not yet answered.
        self.clicks = 0

    @property
    def begun(self) -> bool:
        return self._room is not None

    @property
    def over(self) -> bool:
        return self._room is not None and self._room.over

    def abandon(self) -> None:
        self._abandoned = True
        if self._room is not None:
            self._room.leave()

    async def click(self, node: Node) -> PageReply:
        self.clicks += 1
        try:
            async with self._one_at_a_time:
                return await self._click(node.dot)
        finally:
            self.clicks -= 1

    async def _click(self, dot: Cell | None) -> PageReply:
        if self._abandoned:
            return PageReply("INVALID_START_NODE", _GAME_OVER, _AGAIN)
        if self._room is None:
            try:
                self._room = self._open_room()
                await self._room.opened()
            except ClientError as error:
                self._room = None
                return PageReply("INVALID_START_NODE", WELCOME.heading, str(error))
        room, start, self._start = self._room, self._start, None
        if room.over:
            return _ending(room, "INVALID_START_NODE")
        return self._choose_start(room, dot) if start is None else await _draw(room, start, dot)

    def _choose_start(self, room: SharedRoom, dot: Cell | None) -> PageReply:
        view = room.table.view
        assert isinstance(view, LineView)
        if dot not in (view.ends or view.unused):
            return PageReply("INVALID_START_NODE", PLAYERS[room.mover], "Not a valid starting position.")
        self._start = dot
        return PageReply(
            "VALID_START_NODE", PLAYERS[room.mover], "Select a second node to complete the line."
        )


async def _draw(room: SharedRoom, start: Cell, end: Cell | None) -> PageReply:
    try:
        if end is not None:
            with suppress(Refused):
                await room.draw(start, end)
                if room.over:
                    return _ending(room, "GAME_OVER")._replace(line=(start, end))
                return PageReply(
                    "VALID_END_NODE", PLAYERS[room.mover], _awaiting(PLAYERS[room.mover]), (start, end)
                )
    except ClientError:
        return _ending(room, "INVALID_END_NODE")
    return PageReply("INVALID_END_NODE", PLAYERS[room.mover], "Invalid move!")


def _ending(room: SharedRoom, kind: ReplyKind) -> PageReply:
    result = room.table.round.result
    if result is not None and result.winner is not None and result.reason == "last_line":
        return PageReply(kind, _GAME_OVER, f"{PLAYERS[result.winner]} Wins!")
    if result is not None and result.reason == "timed_out":
        return PageReply(kind, _GAME_OVER, f"Time ran out. {_AGAIN}")
    if room.has_lost_moves:
        return PageReply(kind, _GAME_OVER, f"{MOVES_LOST} {_AGAIN}")
    return PageReply(kind, _GAME_OVER, f"This game has been closed. {_AGAIN}")
