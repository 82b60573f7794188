"""Which proxy the environment names for a server. Requests and sockets both go by this."""

from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

import httpx

from fleetfire.client.errors import ClientError

# The scheme to use, and its usual port. A SOCKS proxy looks names up itself, as it may know more of them.
_SCHEMES = {
    "http": ("http", 80),
    "https": ("https", 443),
    **dict.fromkeys(("socks", "socks5", "socks5h"), ("socks5h", 1080)),
}


@dataclass(frozen=True)
class Proxy:
    # It may hold a password, so messages name the variable.
    url: str = field(repr=False)
    variable: str


def proxy_for(url: str) -> Proxy | None:
    """For an HTTP or WebSocket URL. Raises `ClientError` if the proxy is of no use."""
    target, named = httpx.URL(url), getproxies()
    kinds = (target.scheme, target.scheme.replace("ws", "http"), "all")
    kind = next((kind for kind in kinds if named.get(kind)), None)
    if kind is None or _is_exempt(target, named.get("no", "")):
        return None
    typed, variable = named[kind].strip(), f"{kind.upper()}_PROXY"
    with suppress(httpx.InvalidURL, UnicodeError, KeyError):
        proxy = httpx.URL(typed if "://" in typed else f"http://{typed}")
        scheme, usual_port = _SCHEMES[proxy.scheme]
        if proxy.host and "%" not in proxy.host and 0 < (port := proxy.port or usual_port) <= 65535:
            return Proxy(
                str(proxy.copy_with(scheme=scheme, port=port, raw_path=b"/", fragment=None)), variable
            )
    raise ClientError(
        f"{variable} names a proxy that Fleetfire cannot use. Give one like socks5://host:1080 or "
        f"http://host:3128, or add {target.host} to NO_PROXY."
    )


def _is_exempt(target: httpx.URL, no_proxy: str) -> bool:
    """The standard library knows names, ports and the system's settings. People write more than those."""
    host, port = target.host, target.port or (443 if target.scheme in ("https", "wss") else 80)
    for entry in no_proxy.lower().replace(",", " ").split():
        name = entry.rpartition("://")[2].rstrip("/")
        if name in ("*", host, f"{host}:{port}") or (name.startswith("*.") and host.endswith(name[1:])):
            return True
        with suppress(ValueError):
            if ip_address(host) in ip_network(name, strict=False):
                return True
    return bool(proxy_bypass(f"[{host}]:{port}" if ":" in host else f"{host}:{port}"))
