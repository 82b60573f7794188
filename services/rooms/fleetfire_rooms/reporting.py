"""A room as an operator may see it: only what is public."""

import json
from typing import Any

from fleetfire.clock import Millis
from fleetfire.games.board import Board
from fleetfire.games.naval.position import NavalPosition
from fleetfire.games.seats import SEATS, Seat
from fleetfire.protocol.events import for_spectator
from fleetfire.server.admin.reports import BoardReport, RoomReport, SeatReport, WaitReport
from fleetfire_rooms.room.state import Player, Room


def report(room: Room, at: Millis, replica: str | None = None) -> RoomReport:
    wait, awaited, setup = room.wait, None, room.setup
    if wait and room.full and not room.closed:
        left = None if wait.deadline is None else (wait.deadline - at) // 1000
        is_unhurried = setup.relaxed and not any(room.player(seat).bot for seat in wait.seats)
        waited = max(at - wait.since, 0) // 1000
        awaited = WaitReport(wait.action, list(wait.seats), waited, left, wait.since, is_unhurried)
    return RoomReport(
        room_code=setup.code,
        game=setup.game,
        phase="closed" if room.closed else room.phase,
        round=room.round,
        age_seconds=max(at - setup.opened_at, 0) // 1000,
        host=_seat(room.host, room),
        guest=_seat(room.guest, room),
        awaited=awaited,
        opened_at=setup.opened_at,
        pace="relaxed" if setup.relaxed else "live",
        gateways=[] if room.closed else sorted(room.gateways),
        replica=replica,
    )


def boards(room: Room) -> list[BoardReport]:
    board, position = room.referee.board, room.position
    if isinstance(position, NavalPosition):
        return [_sea(board, position, seat) for seat in SEATS]
    return [
        BoardReport(None, board.rows, board.columns, dict.fromkeys(board.cells(position.path.dots), "dot"))
    ]


def discreet(event: str) -> dict[str, Any]:
    """Without chat, or a fleet that has been revealed."""
    fields = json.loads(for_spectator(event))
    return {name: value for name, value in fields.items() if name not in ("v", "v1", "fleet", "salt")}


def _sea(board: Board, position: NavalPosition, seat: Seat) -> BoardReport:
    sea, shown = position.sea(seat), BoardReport(seat, board.rows, board.columns, {})
    for cell in board.cells(board.islands):
        shown.marks[cell] = "island"
    for cell in board.cells(sea.misses):
        shown.marks[cell] = "miss"
    for index in sea.hits:
        shown.marks[board.names[index]] = "hit"
    for index, _ in sea.sinkings:
        shown.marks[board.names[index]] = "sunk"
    for index in position.pending if seat != position.shooter else ():
        shown.marks[board.names[index]] = "aimed"
    return shown


def _seat(player: Player | None, room: Room) -> SeatReport | None:
    if player is None:
        return None
    protocol = 1 if player.speaks_v1 else 2
    return SeatReport(player.name, player.bot, protocol, player.present and not room.closed)
