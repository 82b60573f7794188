"""The HTTP routes of protocol v2."""

from importlib.metadata import version
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from fleetfire.games.catalog import LAYOUTS, PRESETS
from fleetfire.games.errors import Malformed
from fleetfire.protocol.features import FEATURES_HEADER, parse_features, required_by_game
from fleetfire.protocol.http import (
    KEY_HEADER,
    LEVELS,
    TOKEN_HEADER,
    AppConfig,
    CreateRoom,
    FindMatch,
    GameInfo,
    GameList,
    Maintenance,
    MatchQueues,
    RoomInfo,
    TakeSeat,
    Ticket,
    parse_key,
)
from fleetfire.protocol.room_code import parse_room_code
from fleetfire.server.http.bodies import read_body, takes
from fleetfire.server.http.problems import documented
from fleetfire.settings import Settings
from fleetfire_gateway.api.rooms_api import RoomsApi
from fleetfire_gateway.hosting import sub_path

_KEY_MEANING = "A random secret of 22 to 255 characters. A repeat of the request with it gets the same seat."


async def _key(
    key: Annotated[str | None, Header(alias=KEY_HEADER, description=_KEY_MEANING)] = None,
) -> str | None:
    return None if key is None else parse_key(key)


Key = Annotated[str | None, Depends(_key)]

_TOKEN_MEANING = "The token, for a client whose `Authorization` is taken by a proxy's login."


async def _token(
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
    token: Annotated[str | None, Header(alias=TOKEN_HEADER, description=_TOKEN_MEANING)] = None,
) -> str | None:
    return token or (bearer.credentials if bearer else None)


Token = Annotated[str | None, Depends(_token)]

_FEATURES_MEANING = "The features that this client can play, such as `seas, wind`."


async def _features(
    named: Annotated[str, Header(alias=FEATURES_HEADER, description=_FEATURES_MEANING)] = "",
) -> frozenset[str]:
    return parse_features(named)


Features = Annotated[frozenset[str], Depends(_features)]


class JsonLines(Response):
    media_type = "application/x-ndjson"


def room_routes(rooms: RoomsApi, settings: Settings) -> APIRouter:
    routes = APIRouter(prefix="/api/v2", tags=["v2"], responses=documented(400, 429, 503))

    @routes.post("/rooms", status_code=201, responses=documented(409, 413), openapi_extra=takes(CreateRoom))
    async def create_room(request: Request, response: Response, key: Key, features: Features) -> Ticket:
        """Open a room and take the host's seat. Then connect to `/ws/v2/rooms/{code}` and say HELLO."""
        ticket = await rooms.create(
            rooms.address_of(request), await read_body(request, CreateRoom), key, features
        )
        response.headers["Location"] = f"{sub_path(settings)}/api/v2/rooms/{ticket.room_code}"
        return ticket

    @routes.post(
        "/rooms/{code}/seats",
        status_code=201,
        responses=documented(404, 409, 413),
        openapi_extra=takes(TakeSeat),
    )
    async def take_seat(request: Request, code: str, key: Key, features: Features) -> Ticket:
        """Take the guest's seat."""
        guest = await read_body(request, TakeSeat)
        return await rooms.join(rooms.address_of(request), parse_room_code(code), guest, key, features)

    @routes.post("/matches", status_code=201, responses=documented(409, 413), openapi_extra=takes(FindMatch))
    async def find_match(request: Request, key: Key, features: Features) -> Ticket:
        """The guest's seat opposite a waiting stranger, or else the host's in a new room. Connect at once."""
        return await rooms.match(
            rooms.address_of(request), await read_body(request, FindMatch), key, features
        )

    @routes.delete("/matches", status_code=204)
    async def withdraw_from_match(request: Request, key: Key) -> None:
        """Withdraw the request that has this key, even one yet to arrive. A match that has begun stays."""
        if key is None:
            raise Malformed(f"Send the {KEY_HEADER} of the request to withdraw.")
        await rooms.withdraw(rooms.address_of(request), key)

    @routes.get("/matches")
    async def count_waiting() -> MatchQueues:
        """How many are waiting for a stranger."""
        return await rooms.count_waiting()

    @routes.get("/rooms/{code}", response_model=RoomInfo, responses=documented(404))
    async def look_up_room(request: Request, code: str, token: Token) -> Response:
        """What a player should know before taking a seat. With a seat's token, also how the game stands."""
        seen = await rooms.look(rooms.address_of(request), parse_room_code(code), token)
        return Response(seen.info, media_type="application/json")

    @routes.get("/rooms/{code}/replay", response_class=JsonLines, responses=documented(401, 404))
    async def read_replay(request: Request, code: str, token: Token) -> Response:
        """The events as a spectator sees them, one to a line. A room that is not watchable needs a token."""
        room = parse_room_code(code)
        replay = await rooms.replay(rooms.address_of(request), room, token)
        return JsonLines(replay, headers={"Content-Disposition": f'attachment; filename="{room}.jsonl"'})

    return routes


def server_routes(rooms: RoomsApi, settings: Settings, lan_url: str | None) -> APIRouter:
    routes = APIRouter(prefix="/api/v2", tags=["v2"])
    games = [
        GameInfo(game=game, rules=rules, levels=list(LEVELS), layouts=list(LAYOUTS.get(game, ())))
        for game, rules in PRESETS.items()
    ]
    shared = settings.model_dump(include=set(AppConfig.model_fields))
    config = AppConfig(version=version("fleetfire"), lan_url=None, **shared)

    @routes.get("/games")
    async def list_games(response: Response, features: Features) -> GameList:
        """The games that this client can play, each with its rules and the AI's levels."""
        response.headers["Vary"] = FEATURES_HEADER
        return GameList(games=[g for g in games if features.issuperset(required_by_game(g.game))])

    @routes.get("/maintenance")
    async def read_maintenance() -> Maintenance:
        """Whether new rooms are refused just now, and why."""
        return await rooms.maintenance()

    @routes.get("/config")
    async def read_config(request: Request) -> AppConfig:
        """The settings that the web app runs with."""
        is_local = rooms.address_of(request).is_loopback and "x-forwarded-for" not in request.headers
        return config.model_copy(update={"lan_url": lan_url}) if is_local else config

    return routes
