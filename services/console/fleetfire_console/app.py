"""The ASGI application: the API behind its guard, and the page, which holds nothing secret."""

from fastapi import Depends, FastAPI
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fleetfire.server.admin.operations import Operations
from fleetfire.server.http.problems import answer_errors_as_problems
from fleetfire.settings import Settings
from fleetfire_console.guard import Guard
from fleetfire_console.routes import room_routes, server_routes, tournament_routes


def create_app(settings: Settings, operations: Operations) -> ASGIApp:
    api = FastAPI(openapi_url=None, redirect_slashes=False)
    answer_errors_as_problems(api)
    guard = Depends(Guard(settings).admit)
    for routes in (room_routes, tournament_routes, server_routes):
        api.include_router(routes(operations), prefix="/api", dependencies=[guard])
    api.router.default = StaticFiles(packages=[("fleetfire_console", "page")], html=True)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        async def respond(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"cache-control", b"no-store")]
            await send(message)

        if scope["type"] == "http":
            await api(scope, receive, respond)
        else:
            await send({"type": "websocket.close"})

    return app
