"""Listening sockets, and the addresses at which people reach them."""

import errno
import os
import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, ip_address
from pathlib import Path
from typing import Any

import ifaddr

from fleetfire_cli.errors import CommandError

# Room for every client of a lost gateway to arrive at once. The system may cap it lower.
_BACKLOG = 4096
# Containers, virtual machines and VPNs: a friend on the same Wi-Fi cannot reach these.
_VIRTUAL = ("br-", "bridge", "cni", "docker", "lx", "podman", "tailscale", "tun", "utun", "v", "wg", "zt")


class PortBusy(CommandError):
    pass


def listen(
    host: str, port: int, *, host_name: str = "--host", port_name: str = "--port", datagrams: bool = False
) -> socket.socket:
    """Bind and listen. A refusal tells the user to change the flag or variable of that name."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        # IPv4 first: a client of "localhost" may try nothing else.
        family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        both = address[0] == "::" and socket.has_dualstack_ipv6()
        if datagrams:
            return _bind_datagrams(family, address, both)
        return socket.create_server(address, family=family, backlog=_BACKLOG, dualstack_ipv6=both)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            advice = f"Stop what is using it, or choose another with {port_name}."
            raise PortBusy(f"Port {port} is already in use. {advice}") from None
        if code == errno.EACCES:
            raise CommandError(f"This user may not open port {port}. Set {port_name} above 1023.") from None
        advice = f"Set {host_name} to 127.0.0.1, 0.0.0.0 or one of this computer's addresses."
        raise CommandError(f"Cannot listen on {host!r}. {advice}") from None


def _bind_datagrams(family: socket.AddressFamily, address: tuple[Any, ...], both: bool) -> socket.socket:
    with socket.socket(family, socket.SOCK_DGRAM) as port:
        if both:
            port.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, False)
        port.bind(address)
        return port.dup()


def local_url(listener: socket.socket) -> str:
    """The address at which this computer reaches the listener."""
    host, port = listener.getsockname()[:2]
    return _url("127.0.0.1" if ip_address(host).is_unspecified else host, port)


def lan_url(listener: socket.socket) -> str | None:
    """The address at which another computer on the same network reaches it, if there is one."""
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        if in_container():
            return None
        adapters = ifaddr.get_adapters()
        host = likeliest_address(
            (adapter.nice_name, ip.ip) for adapter in adapters for ip in adapter.ips if isinstance(ip.ip, str)
        )
    return None if host is None or ip_address(host).is_loopback else _url(host, port)


def in_container(root: Path = Path("/")) -> bool:
    """Whether others may reach this process only at an address and a port that it cannot know."""
    # Our image sets the first, as Podman and LXC do.
    if os.environ.get("container") or os.environ.get("KUBERNETES_SERVICE_HOST"):  # noqa: SIM112
        return True
    # Docker leaves a file. Unless it shares the host's network, eth0 is one end of a virtual cable.
    eth0 = root / "sys/class/net/eth0"
    try:
        is_virtual = (eth0 / "iflink").read_text() != (eth0 / "ifindex").read_text()
    except OSError:
        return False
    return is_virtual and (root / ".dockerenv").exists()


def likeliest_address(interfaces: Iterable[tuple[str, str]]) -> str | None:
    """Of (interface name, IPv4 address) pairs, the address most likely to be on the local network."""
    candidates = [
        (name.lower().startswith(_VIRTUAL), not address.is_private, order, text)
        for order, (name, text) in enumerate(interfaces)
        if not ((address := IPv4Address(text)).is_loopback or address.is_link_local)
    ]
    return min(candidates)[-1] if candidates else None


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
