"""The HTTP routes of tournaments. docs/reference/tournaments.md describes them."""

import gzip
import json

from fastapi import APIRouter, Request, Response

from fleetfire.games.errors import Malformed
from fleetfire.protocol.features import FEATURES, check_playable, required_by_game
from fleetfire.protocol.room_code import parse_room_code
from fleetfire.protocol.spreadsheet import csv_text
from fleetfire.protocol.tournaments import (
    AddAi,
    CreateTournament,
    Enter,
    EntrantTicket,
    Place,
    Settle,
    TournamentInfo,
    TournamentTicket,
)
from fleetfire.server.http.bodies import read_body, takes
from fleetfire.server.http.problems import documented
from fleetfire.server.rpc import tournament_orders as orders
from fleetfire.server.rpc.messages import AskTournament, OpenTournament
from fleetfire.server.tokens import hash_token, token_for
from fleetfire.settings import Settings
from fleetfire_gateway.api.rooms_api import RoomsApi
from fleetfire_gateway.api.v2_routes import Features, Key, Token
from fleetfire_gateway.hosting import sub_path

_COLUMNS = ("rank", "name", "kind", "played", "won", "drawn", "lost", "points")


class Csv(Response):
    media_type = "text/csv"


def tournament_routes(rooms: RoomsApi, settings: Settings) -> APIRouter:
    routes = APIRouter(
        prefix="/api/v2/tournaments", tags=["tournaments"], responses=documented(400, 429, 503)
    )
    one = APIRouter(prefix="/{code}", responses=documented(401, 404, 409))

    async def ask(request: Request, code: str, bearer: Token, order: orders.Order) -> str:
        token_hash = hash_token(bearer) if bearer else None
        address = str(rooms.address_of(request))
        return await rooms.about_tournament(AskTournament(parse_room_code(code), address, token_hash, order))

    @routes.post("", status_code=201, responses=documented(409, 413), openapi_extra=takes(CreateTournament))
    async def create_tournament(
        request: Request, response: Response, key: Key, features: Features
    ) -> TournamentTicket:
        """Open a tournament, and get the organiser's token. Entrants come by the link `/t/{code}`."""
        options, token = await read_body(request, CreateTournament), token_for(key, "tournaments")
        check_playable(required_by_game(options.game, options.rules), features)
        address = str(rooms.address_of(request))
        code = await rooms.about_tournament(
            OpenTournament(address, hash_token(token), options.model_dump_json())
        )
        response.headers["Location"] = f"{sub_path(settings)}/api/v2/tournaments/{code}"
        return TournamentTicket(code=code, token=token)

    @one.get("", response_model=TournamentInfo)
    async def look_up_tournament(request: Request, code: str, bearer: Token) -> Response:
        """Its terms, standings and matches."""
        info = (await ask(request, code, bearer, orders.Show())).encode()
        # Every phone in the room asks for it again and again, and it can be 40 KB.
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(gzip.compress(info, 1), 200, {"Content-Encoding": "gzip"}, "application/json")
        return Response(info, media_type="application/json")

    @one.get("/standings.csv", response_class=Csv)
    async def download_standings(request: Request, code: str, bearer: Token) -> Response:
        """The standings, for a spreadsheet."""
        info = TournamentInfo.model_validate_json(await ask(request, code, bearer, orders.Show()))
        rows = [[getattr(row, column) for column in _COLUMNS] for row in info.standings]
        headers = {"Content-Disposition": f'attachment; filename="{info.code}.csv"'}
        return Csv(csv_text([_COLUMNS, *rows]), headers=headers)

    @one.post("/entrants", status_code=201, openapi_extra=takes(Enter))
    async def enter(
        request: Request, code: str, bearer: Token, key: Key, features: Features
    ) -> EntrantTicket:
        """Enter by name."""
        wish = await read_body(request, Enter)
        if features != FEATURES:
            info = json.loads(await ask(request, code, bearer, orders.Show()))
            check_playable(info.get("requires") or (), features)
        token = token_for(key, f"tournaments/{parse_room_code(code)}/entrants")
        order = orders.Admit(hash_token(token), wish.name, "bot" if wish.bot else "person")
        return EntrantTicket(id=int(await ask(request, code, bearer, order)), token=token)

    @one.post("/ai", status_code=204, openapi_extra=takes(AddAi))
    async def add_ai(request: Request, code: str, bearer: Token, key: Key) -> None:
        """The organiser enters a level of the AI."""
        level = (await read_body(request, AddAi)).level
        token = token_for(key, f"tournaments/{parse_room_code(code)}/ai")
        await ask(request, code, bearer, orders.Admit(hash_token(token), f"AI ({level})", "ai", level, token))

    @one.delete("/entrants/{entrant}", status_code=204)
    async def remove_entrant(request: Request, code: str, entrant: str, bearer: Token) -> None:
        """The organiser removes an entrant, or an entrant withdraws."""
        await ask(request, code, bearer, orders.Remove(_id(entrant)))

    @one.put("/ready", response_model=Place)
    async def ask_for_game(request: Request, code: str, bearer: Token) -> Response:
        """An entrant asks for its next game. Repeat it until the answer names a room."""
        return Response(
            await ask(request, code, bearer, orders.SetReady(True)), media_type="application/json"
        )

    @one.delete("/ready", response_model=Place)
    async def step_away(request: Request, code: str, bearer: Token) -> Response:
        """An entrant is not to be given a game until it asks again."""
        return Response(
            await ask(request, code, bearer, orders.SetReady(False)), media_type="application/json"
        )

    @one.post("/start", status_code=204)
    async def start_tournament(request: Request, code: str, bearer: Token) -> None:
        """The organiser starts it."""
        await ask(request, code, bearer, orders.Start())

    @one.post("/matches/{match}/settle", status_code=204, openapi_extra=takes(Settle))
    async def settle_match(request: Request, code: str, match: str, bearer: Token) -> None:
        """The organiser decides a match, whether or not it has been played."""
        winner = (await read_body(request, Settle)).winner
        await ask(request, code, bearer, orders.SettleMatch(_id(match), winner))

    @one.post("/matches/{match}/replay", status_code=204)
    async def replay_match(request: Request, code: str, match: str, bearer: Token, key: Key) -> None:
        """The organiser has a match played again."""
        await ask(request, code, bearer, orders.ReplayMatch(_id(match), hash_token(token_for(key, "replay"))))

    @one.post("/end", status_code=204)
    async def end_tournament(request: Request, code: str, bearer: Token) -> None:
        """The organiser ends it as it stands."""
        await ask(request, code, bearer, orders.End())

    @one.delete("", status_code=204)
    async def delete_tournament(request: Request, code: str, bearer: Token) -> None:
        """The organiser removes it, with its replays."""
        await ask(request, code, bearer, orders.Discard())

    routes.include_router(one)
    return routes


def _id(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise Malformed("An id is a number, as the tournament's look-up gives it.")
    return int(text)
