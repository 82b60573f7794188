"""Whose request this is."""

from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Address = IPv4Address | IPv6Address


def client_address(
    peer: str, forwarded_for: Iterable[str], trusted: Sequence[IPv4Network | IPv6Network]
) -> Address:
    """The rightmost address outside the trusted proxies. Whatever stands left of it, a client wrote."""
    address = _parse(peer) or IPv4Address(0)
    for entry in reversed(",".join(forwarded_for).split(",")):
        if not any(address in network for network in trusted):
            break
        earlier = _parse(entry.strip())
        if earlier is None:
            break
        address = earlier
    return address


def client_at(address: Address) -> str:
    """An IPv6 /64 is one client, since one computer may use all of it."""
    return str(IPv6Network((int(address), 64), strict=False) if isinstance(address, IPv6Address) else address)


def parse_ip(text: str) -> Address:
    """An IPv4 address is itself, even when it is written as IPv6. Raises `ValueError`."""
    address = ip_address(text)
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _parse(text: str) -> Address | None:
    # Some proxies add the port: 203.0.113.7:4711, or [2001:db8::7]:4711.
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        return parse_ip(text.partition("%")[0])
    except ValueError:
        return None
