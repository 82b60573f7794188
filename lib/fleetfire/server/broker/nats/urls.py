"""A server's URL, taken apart so that its credentials cannot reach a log."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote, urlsplit

from fleetfire.server.broker.interface import Misconfigured
from fleetfire.server.broker.nats.access import NatsAccess

_DEFAULT_PORT = 4222


@dataclass(frozen=True)
class ServerUrl:
    scheme: str
    host: str
    port: int
    access: NatsAccess
    # The name on the server's certificate. A cluster announces its nodes by number, not by name.
    tls_name: str

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}"


def parse_urls(urls: Sequence[str], access: NatsAccess) -> list[ServerUrl]:
    addresses = []
    for position, url in enumerate(urls, start=1):
        if not url.strip():
            continue
        try:
            addresses.append(_parse(url.strip(), access))
        except ValueError:
            # In a malformed URL there is no telling which part is the password, so none of it is shown.
            which = f"NATS URL number {position}" if len(urls) > 1 else "The NATS URL"
            raise Misconfigured(
                f"{which} is not valid: write nats://HOST:PORT or tls://HOST:PORT, "
                "and percent-encode any user and password."
            ) from None
    if not addresses:
        raise Misconfigured("No NATS URL was given: write one as nats://HOST:PORT.")
    return addresses


def _parse(url: str, access: NatsAccess) -> ServerUrl:
    parts = urlsplit(url if "://" in url else f"nats://{url}")
    host, rest = parts.hostname, parts.path.strip("/") + parts.query + parts.fragment
    if parts.scheme not in ("nats", "tls") or not host or rest or parts.port == 0:
        raise ValueError
    if " " in host or not host.isprintable() or not host.encode("idna"):
        raise ValueError
    if parts.username and not (access.user or access.password or access.token):
        if parts.password is None:
            access = replace(access, token=unquote(parts.username))
        else:
            access = replace(access, user=unquote(parts.username), password=unquote(parts.password))
    return ServerUrl(parts.scheme, host, parts.port or _DEFAULT_PORT, access, tls_name=host)
