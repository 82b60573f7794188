"""The ASGI application."""

import time
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fleetfire.protocol.http import Problem
from fleetfire.server.http.problems import answer_errors_as_problems
from fleetfire.settings import Settings
from fleetfire_gateway.api.lost_upgrades import LostUpgrades
from fleetfire_gateway.api.rooms_api import RoomsApi
from fleetfire_gateway.api.tournament_routes import tournament_routes
from fleetfire_gateway.api.v1_routes import v1_routes
from fleetfire_gateway.api.v2_routes import room_routes, server_routes
from fleetfire_gateway.api.web_app import WebApp
from fleetfire_gateway.hosting import sub_path, without_sub_path
from fleetfire_gateway.metrics import count_response


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """FastAPI lists a 422 for every route with a parameter. We answer 400, as a `Problem`."""
        document = super().openapi()
        for path in document["paths"].values():
            for operation in path.values():
                operation["responses"].pop("422", None)
        schemas = document["components"]["schemas"]
        for unused in ("HTTPValidationError", "ValidationError"):
            schemas.pop(unused, None)
        schemas["Problem"] = Problem.model_json_schema()
        return document


def create_app(settings: Settings, rooms: RoomsApi, lan_url: str | None) -> ASGIApp:
    prefix = sub_path(settings)
    api = _Api(
        title="Fleetfire",
        version=version("fleetfire"),
        servers=[{"url": prefix}] if prefix else None,
        # Those two pages load scripts from other origins.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    answer_errors_as_problems(api)
    api.include_router(v1_routes(rooms, prefix))
    api.include_router(server_routes(rooms, settings, lan_url))
    api.include_router(room_routes(rooms, settings))
    api.include_router(tournament_routes(rooms, settings))
    web_app = WebApp(prefix)
    lost_upgrades = LostUpgrades()

    async def serve_web_app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            raise HTTPException(404)
        request = Request(scope)
        lost_upgrades.refuse(request, now=time.monotonic())
        await web_app.respond(request)(scope, receive, send)

    api.router.default = serve_web_app

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        scope["path"] = without_sub_path(scope["path"], prefix)

        async def respond(message: Message) -> None:
            if message["type"] == "http.response.start":
                count_response(message["status"])
                if scope["path"].startswith("/api"):
                    message["headers"] = [*message["headers"], (b"cache-control", b"no-store")]
            await send(message)

        await api(scope, receive, respond)

    return app
