"""What our HTTP responses share: the headers of all, and the body of each error (RFC 9457)."""

from collections.abc import Mapping
from http import HTTPStatus

from starlette.responses import Response

from fleetfire.protocol.http import Problem

PROBLEM_TYPE = "application/problem+json"

SECURITY_HEADERS = (
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'self'; "
        "form-action 'self'; frame-ancestors 'none'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("X-Frame-Options", "DENY"),
    ("Referrer-Policy", "no-referrer"),
)


def problem(status: int, kind: str, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    body = Problem(type=kind, title=HTTPStatus(status).phrase, status=status, detail=detail)
    return Response(body.model_dump_json(), status, headers, PROBLEM_TYPE)


def problem_on_the_wire(
    status: int, kind: str, detail: str, headers: Mapping[str, str] | None = None
) -> bytes:
    """A `problem` as the last bytes of a connection, for a request that is refused before any app sees it."""
    response = problem(
        status, kind, detail, {**dict(SECURITY_HEADERS), **(headers or {}), "Connection": "close"}
    )
    lines = [f"HTTP/1.1 {status} {HTTPStatus(status).phrase}", *map(": ".join, response.headers.items())]
    return "\r\n".join(lines).encode() + b"\r\n\r\n" + response.body
