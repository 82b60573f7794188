"""`Operations` over HTTP. docs/operations/console.md lists the routes."""

from collections.abc import AsyncIterator
from typing import Annotated, TypeVar

import structlog
from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from msgspec import Meta, Struct, ValidationError, convert, json

from fleetfire.games.errors import Malformed
from fleetfire.games.model import Model
from fleetfire.protocol.room_code import parse_room_code
from fleetfire.protocol.text import clean_text
from fleetfire.server.admin.operations import Operations
from fleetfire.server.admin.reports import RoomQuery
from fleetfire.server.http.bodies import read_body
from fleetfire.server.refusal import Refusal

log = structlog.get_logger(__name__)

S = TypeVar("S", bound=Struct)


class _DetailsQuery(Struct, forbid_unknown_fields=True):
    events: Annotated[int, Meta(ge=0)] = 200


class _Block(Model):
    minutes: float


class _Notice(Model):
    message: str


def room_routes(operations: Operations) -> APIRouter:
    routes = APIRouter()

    @routes.get("/rooms")
    async def list_rooms(request: Request) -> Response:
        return _json(await operations.rooms(_query(request, RoomQuery)))

    @routes.get("/rooms/{code}")
    async def show_room(request: Request, code: str) -> Response:
        return _json(await operations.room(parse_room_code(code), _query(request, _DetailsQuery).events))

    @routes.post("/rooms/{code}/close", status_code=204)
    async def close_room(code: str) -> None:
        await operations.close_room(parse_room_code(code))

    @routes.post("/rooms/{code}/close-client")
    async def close_client(code: str) -> Response:
        return _json({"closed": await operations.close_client(parse_room_code(code))})

    @routes.put("/blocks/{code}", status_code=204)
    async def block(request: Request, code: str) -> None:
        await operations.block(parse_room_code(code), (await read_body(request, _Block)).minutes)

    @routes.delete("/blocks/{code}", status_code=204)
    async def unblock(code: str) -> None:
        await operations.unblock(parse_room_code(code))

    return routes


def tournament_routes(operations: Operations) -> APIRouter:
    routes = APIRouter()

    @routes.get("/tournaments")
    async def list_tournaments() -> Response:
        return _json({"tournaments": await operations.tournaments()})

    @routes.delete("/tournaments/{code}", status_code=204)
    async def remove_tournament(code: str) -> None:
        await operations.remove_tournament(parse_room_code(code))

    return routes


def server_routes(operations: Operations) -> APIRouter:
    routes = APIRouter()

    @routes.get("/status")
    async def status() -> Response:
        return _json(await operations.status())

    @routes.put("/maintenance", status_code=204)
    async def start_maintenance(request: Request) -> None:
        await operations.start_maintenance((await read_body(request, _Notice)).message)

    @routes.delete("/maintenance", status_code=204)
    async def end_maintenance() -> None:
        await operations.end_maintenance()

    @routes.post("/backups")
    async def take_backup() -> Response:
        chunks = operations.backup()
        # A store that is down is refused in words. A later failure can only cut the file short.
        first = await anext(chunks)

        async def file() -> AsyncIterator[bytes]:
            yield first
            try:
                async for chunk in chunks:
                    yield chunk
            except Refusal as refusal:
                log.warning("a backup was cut short", reason=refusal.detail)

        return StreamingResponse(file(), media_type="application/zip")

    return routes


def _query(request: Request, kind: type[S]) -> S:
    try:
        return convert(dict(request.query_params), kind, strict=False)
    except ValidationError as error:
        raise Malformed(clean_text(f"The query is wrong: {error}.")) from None


def _json(value: object) -> Response:
    return Response(json.encode(value), media_type="application/json")
