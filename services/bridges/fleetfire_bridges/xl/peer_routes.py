"""`/protocol`: what other instances call."""

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse

from fleetfire_bridges.xl.callers import read, require_program
from fleetfire_bridges.xl.cells import echo
from fleetfire_bridges.xl.game import Game
from fleetfire_bridges.xl.hangar import Hangar
from fleetfire_bridges.xl.room import PEER
from fleetfire_bridges.xl.status import acceptance
from fleetfire_bridges.xl.wire import ROOT, Challenge, Salvo


def peer_routes(hangar: Hangar) -> APIRouter:
    routes = APIRouter(prefix=f"{ROOT}/protocol/game", dependencies=[Depends(require_program)])

    @routes.post("/new")
    async def accept(request: Request) -> Response:
        game = await hangar.accept(await read(Challenge, request))
        hangar.metrics.accepted.inc()
        return JSONResponse(acceptance(game, hangar.pilot), 201)

    @routes.api_route("/{game_id}", methods=["PUT", "POST"])
    async def take_salvo(game_id: str, request: Request) -> Response:
        salvo = (await read(Salvo, request)).salvo
        game = await hangar.expect(game_id)
        results = await game.fire(PEER, salvo)
        hangar.metrics.accepted.inc()
        return damage_report(game, salvo, results)

    return routes


def damage_report(game: Game, salvo: list[str], results: dict[str, str] | None) -> Response:
    if results is None:
        return JSONResponse({"salvo": echo(salvo, ()), "game": game.standing}, 404)
    return JSONResponse({"salvo": results, "game": game.standing})
