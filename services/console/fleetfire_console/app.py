"""The ASGI application."""

from fastapi import Depends, FastAPI

from fleetfire.server.http.problems import answer_errors_as_problems
from fleetfire.settings import Settings
from fleetfire_console.guard import Guard


def create_app(settings: Settings) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False, dependencies=[Depends(Guard(settings).admit)])
    answer_errors_as_problems(app)
    return app
