"""Every HTTP error, as `application/problem+json`."""

import math
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from fleetfire.games.errors import Malformed
from fleetfire.server.http.responses import PROBLEM_TYPE, problem
from fleetfire.server.refusal import Refusal
from fleetfire.server.refusal_codes import REFUSAL_CODES

_PLAIN_PROBLEMS = {
    404: ("not-found", "There is nothing at this address."),
    405: ("method-not-allowed", "This address does not take that method."),
    408: ("too-slow", "The request's body took too long to arrive."),
    413: ("too-large", "The request's body is too large."),
}


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    content = {PROBLEM_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {status: {"description": HTTPStatus(status).phrase, "content": content} for status in statuses}


def answer_errors_as_problems(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(_: Request, refusal: Refusal) -> Response:
        headers = {"WWW-Authenticate": "Bearer"} if refusal.reason == "bad-token" else {}
        if refusal.retry_after_ms is not None:
            headers["Retry-After"] = str(math.ceil(refusal.retry_after_ms / 1000))
        return problem(REFUSAL_CODES[refusal.reason].status, refusal.reason, refusal.detail, headers)

    @app.exception_handler(Malformed)
    async def malformed(_: Request, error: Malformed) -> Response:
        return problem(400, "bad-request", str(error))

    @app.exception_handler(HTTPException)
    async def plain(_: Request, error: HTTPException) -> Response:
        kind, detail = _PLAIN_PROBLEMS.get(error.status_code, ("bad-request", error.detail))
        return problem(error.status_code, kind, detail, error.headers)

    @app.exception_handler(Exception)
    async def unforeseen(_: Request, error: Exception) -> Response:
        return problem(500, "internal-error", "The server made a mistake. Try again.")
