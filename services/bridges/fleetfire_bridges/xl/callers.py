"""Who may call which routes, and how much they may send."""

from contextlib import suppress
from urllib.parse import urlsplit

from fastapi import Request
from starlette.requests import ClientDisconnect

from fleetfire.server.addresses import parse_ip
from fleetfire_bridges.bodies import read_at_most
from fleetfire_bridges.xl.errors import Forbidden, TooLarge, XlFault
from fleetfire_bridges.xl.wire import MAX_BODY_BYTES, M, parse

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")


async def require_program(request: Request) -> None:
    """Browsers put `Origin` on every PUT and POST, and no peer is a browser."""
    if "origin" in request.headers:
        raise Forbidden("A web page cannot be a peer.")


async def require_local_user(request: Request) -> None:
    headers = request.headers
    is_proxied = any(name in headers for name in _PROXY_HEADERS)
    if request.client is None or not _is_loopback(request.client.host) or is_proxied:
        raise Forbidden("Only callers on the bridge's own computer may use this.")
    # A stranger's site can point its own name at this computer, and would then be of the same origin.
    host = headers.get("host", "localhost")
    if not _names_this_computer(host):
        raise Forbidden("Call the bridge as localhost or 127.0.0.1.")
    is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    # Another site may link to the page, which does nothing until its user acts.
    is_visit = request.method == "GET" and request.scope["path"] == "/"
    if headers.get("origin", f"http://{host}") != f"http://{host}" or (is_foreign and not is_visit):
        raise Forbidden("Another site's page may not use this bridge.")


async def read(model: type[M], request: Request) -> M:
    """Whatever the content type: callers often leave it out."""
    try:
        body = await read_at_most(MAX_BODY_BYTES, request.stream())
    except ClientDisconnect:
        raise XlFault("The request was cut short.") from None
    if body is None:
        raise TooLarge(f"A body may have {MAX_BODY_BYTES:,} bytes at most.")
    return parse(model, body)


def _names_this_computer(host: str) -> bool:
    with suppress(ValueError):
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or _is_loopback(name)
    return False


def _is_loopback(text: str) -> bool:
    with suppress(ValueError):
        return parse_ip(text).is_loopback
    return False
