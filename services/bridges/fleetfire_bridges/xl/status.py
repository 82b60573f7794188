"""A game, as the user's routes and the page describe it."""

from typing import Any

from fleetfire_bridges.xl.cells import sea_rows
from fleetfire_bridges.xl.game import XlGame
from fleetfire_bridges.xl.room import PEER, PILOT
from fleetfire_bridges.xl.wire import Pilot


def acceptance(game: XlGame, responder: Pilot) -> dict[str, str]:
    terms = game.terms
    return {
        "user_id": responder.user_id,
        "full_name": responder.full_name or responder.user_id,
        "game_id": terms.game_id,
        "starting": terms.player(PILOT if terms.pilot_starts else PEER).user_id,
        "rules": terms.rules,
    }


def boards(game: XlGame) -> dict[str, Any]:
    terms, room = game.terms, game.room
    return {
        "game_id": terms.game_id,
        "self": {"user_id": terms.pilot.user_id, "board": sea_rows(game.shots_taken(), room.ship_cells)},
        "opponent": {"user_id": terms.opponent.user_id, "board": sea_rows(room.sea(PEER))},
        "game": game.standing,
        **({"reason": game.ending.reason} if game.ending else {}),
    }


def summary(game: XlGame, web_app: str) -> dict[str, Any]:
    terms, room = game.terms, game.room
    if game.ending:
        path = f"/replay/{room.code}"
    else:
        path = f"/watch/{room.code}" if game.has_autopilot else room.seat_path()
    return {
        "game_id": terms.game_id,
        "opponent": terms.opponent.name,
        "address": str(game.peer.address),
        "rules": terms.rules,
        "received": terms.is_received,
        "autopilot": game.has_autopilot,
        "game": game.standing,
        "reason": game.ending and game.ending.reason,
        "link": web_app + path,
    }
