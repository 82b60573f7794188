"""The HTTP routes of protocol v1."""

from fastapi import APIRouter, Request, Response

from fleetfire.protocol.http import V1Room, V1RoomInfo
from fleetfire.protocol.room_code import parse_room_code
from fleetfire.server.http.problems import documented
from fleetfire_gateway.api.rooms_api import RoomsApi


def v1_routes(rooms: RoomsApi, sub_path: str) -> APIRouter:
    routes = APIRouter(prefix="/api/rooms", tags=["v1"], responses=documented(429, 503))

    @routes.post("", status_code=201, responses=documented(409))
    async def create_v1_room(request: Request, response: Response) -> V1Room:
        """Open a classic room with both seats free. Take them at `/ws/rooms/{code}?role=host|client`."""
        code = await rooms.create_v1(rooms.address_of(request))
        response.headers["Location"] = f"{sub_path}/api/rooms/{code}"
        return V1Room(room_code=code)

    @routes.get("/{code}", responses=documented(400, 404))
    async def look_up_v1_room(request: Request, code: str) -> V1RoomInfo:
        """How many seats are taken."""
        seen = await rooms.look(rooms.address_of(request), parse_room_code(code))
        return V1RoomInfo(participants=seen.participants)

    return routes
