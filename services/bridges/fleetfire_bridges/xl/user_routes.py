"""`/user` and the page: what the pilot calls, from the bridge's own computer."""

from pathlib import Path
from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import FileResponse, JSONResponse, PlainTextResponse

from fleetfire_bridges.xl.callers import read, require_local_user
from fleetfire_bridges.xl.errors import XlFault
from fleetfire_bridges.xl.games import Games
from fleetfire_bridges.xl.peer_routes import salvo_response
from fleetfire_bridges.xl.room import PILOT
from fleetfire_bridges.xl.status import acceptance, boards, summary
from fleetfire_bridges.xl.wire import ROOT, Order, Salvo

_PAGE = Path(__file__).parent / "page"
_GAMES = f"{ROOT}/user/game"


async def _never_stored(response: Response) -> None:
    """These replies hold fleets and tokens."""
    response.headers["Cache-Control"] = "no-store"


def user_routes(games: Games, web_app: str) -> APIRouter:
    routes = APIRouter(dependencies=[Depends(require_local_user), Depends(_never_stored)])

    @routes.get("/")
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html")

    @routes.get("/page.js")
    async def script() -> Response:
        return FileResponse(_PAGE / "page.js", media_type="text/javascript")

    @routes.get("/page.css")
    async def styles() -> Response:
        return FileResponse(_PAGE / "page.css", media_type="text/css")

    @routes.get(f"{ROOT}/user/games")
    async def overview() -> object:
        summaries = [summary(game, web_app) for game in reversed(games.by_id.values())]
        return {**games.pilot.model_dump(), "address": str(games.callback), "games": summaries}

    @routes.post(f"{_GAMES}/new")
    async def challenge(request: Request) -> Response:
        order = await read(Order, request)
        game = await games.challenge(order.spaceship_protocol, order.rules)
        if order.is_flat:
            return JSONResponse(acceptance(game, game.terms.opponent))
        path = f"{_GAMES}/{quote(game.terms.game_id, safe='')}"
        return PlainTextResponse(f"The new game is at {path}", 303, {"Location": path})

    @routes.get(_GAMES + "/{game_id}")
    async def look(game_id: str) -> object:
        return boards(games.find(game_id))

    @routes.get(_GAMES + "/{game_id}/status")
    async def status(game_id: str) -> object:
        game = games.find(game_id)
        return {**boards(game), "aliveShips": game.room.afloat(PILOT)}

    @routes.api_route(_GAMES + "/{game_id}/fire", methods=["PUT", "POST"])
    async def fire(game_id: str, request: Request) -> Response:
        game, salvo = games.find(game_id), (await read(Salvo, request)).salvo
        was_over = game.ending is not None
        if game.has_autopilot and not was_over:
            raise XlFault("The autopilot is playing this game.")
        results = await game.fire(PILOT, salvo)
        if results is None and game.ending and not was_over:
            raise XlFault(game.ending.reason)
        return salvo_response(game, salvo, results)

    @routes.post(_GAMES + "/{game_id}/auto")
    async def auto(game_id: str) -> object:
        game = games.find(game_id)
        game.engage_autopilot()
        return {"game": game.standing}

    @routes.post(_GAMES + "/{game_id}/rematch")
    async def rematch(game_id: str) -> object:
        past = games.find(game_id)
        if past.ending is None:
            raise XlFault("This game is not finished yet.")
        game = await games.challenge(past.peer.address, past.terms.rules)
        return acceptance(game, game.terms.opponent)

    return routes
