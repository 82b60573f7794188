"""Server addresses, room codes and join links, as people type and paste them."""

import re
import ssl
from dataclasses import dataclass
from functools import cache
from ipaddress import ip_address

import httpx

from fleetfire.client.errors import Refused
from fleetfire.client.proxies import Proxy, proxy_for
from fleetfire.games.errors import Malformed
from fleetfire.protocol.room_code import RoomCode, parse_room_code

_JOIN_LINK = re.compile(r"(?P<server>.*)/join/(?P<code>[^/?#]*)/?(?:[?#].*)?", re.IGNORECASE)
# A code in full, since a server may well be mounted at /t.
_TOURNAMENT_LINK = re.compile(r"(?P<server>.*)/t/(?P<code>\w{6})(?:/screen)?/?(?:[?#].*)?", re.IGNORECASE)
_SCHEMES = {"http": "http", "https": "https", "ws": "http", "wss": "https"}


@dataclass(frozen=True)
class ServerAddress:
    # With its sub-path, and no slash at the end.
    url: str
    # Whether to pass by any proxy that the environment names.
    direct: bool

    @property
    def tls(self) -> ssl.SSLContext | None:
        return trusted_certificates() if self.url.startswith("https:") else None

    def proxy_to(self, url: str) -> Proxy | None:
        return None if self.direct else proxy_for(url)

    def socket_url(self, code: RoomCode) -> str:
        return f"ws{self.url.removeprefix('http')}/ws/v2/rooms/{code}"


def parse_address(text: str, *, direct: bool = False) -> ServerAddress:
    """Read a server's address, or the one in a link to a room or a tournament."""
    typed = text.strip()
    if link := _JOIN_LINK.fullmatch(typed) or _TOURNAMENT_LINK.fullmatch(typed):
        typed = link["server"]
    advice = "A server's address looks like localhost:8080 or https://example.org/play"
    try:
        url = httpx.URL(typed if "://" in typed else f"http://{typed}")
        host = url.host
    except (httpx.InvalidURL, UnicodeError):
        raise Refused(f"{advice}.", "bad-request") from None
    if url.scheme not in _SCHEMES or not host or "%" in host or not 0 <= (url.port or 0) <= 65535:
        raise Refused(f"{advice}.", "bad-request")
    if url.userinfo:
        raise Refused(f"{advice}, with no user or password.", "bad-request")
    bare = url.copy_with(scheme=_SCHEMES[url.scheme], query=None, fragment=None)
    return ServerAddress(str(bare).rstrip("/"), direct or _is_loopback(host))


def room_code_in(code_or_link: str) -> RoomCode:
    link = _JOIN_LINK.fullmatch(code_or_link.strip())
    try:
        return parse_room_code(link["code"] if link else code_or_link)
    except Malformed as error:
        raise Refused(str(error), "bad-request") from None


def is_tournament_link(text: str) -> bool:
    return _TOURNAMENT_LINK.fullmatch(text.strip()) is not None


def tournament_code_in(code_or_link: str) -> RoomCode:
    link = _TOURNAMENT_LINK.fullmatch(code_or_link.strip())
    return room_code_in(link["code"] if link else code_or_link)


@cache
def trusted_certificates() -> ssl.SSLContext:
    """Loaded once, because loading takes far longer than a connection does."""
    return httpx.create_ssl_context()


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
