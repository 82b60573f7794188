"""`/protocol`: what other instances call."""

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse

from fleetfire_bridges.xl.callers import read, require_program
from fleetfire_bridges.xl.cells import echo
from fleetfire_bridges.xl.game import XlGame
from fleetfire_bridges.xl.games import Games
from fleetfire_bridges.xl.room import PEER
from fleetfire_bridges.xl.status import acceptance
from fleetfire_bridges.xl.wire import ROOT, Challenge, Salvo


def peer_routes(games: Games) -> APIRouter:
    routes = APIRouter(prefix=f"{ROOT}/protocol/game", dependencies=[Depends(require_program)])

    @routes.post("/new")
    async def accept(request: Request) -> Response:
        game = await games.accept(await read(Challenge, request))
        games.metrics.accepted.inc()
        return JSONResponse(acceptance(game, games.pilot), 201)

    @routes.api_route("/{game_id}", methods=["PUT", "POST"])
    async def take_salvo(game_id: str, request: Request) -> Response:
        salvo = (await read(Salvo, request)).salvo
        game = await games.expect(game_id)
        results = await game.fire(PEER, salvo)
        games.metrics.accepted.inc()
        return salvo_response(game, salvo, results)

    return routes


def salvo_response(game: XlGame, salvo: list[str], results: dict[str, str] | None) -> Response:
    if results is None:
        return JSONResponse({"salvo": echo(salvo, ()), "game": game.standing}, 404)
    return JSONResponse({"salvo": results, "game": game.standing})
