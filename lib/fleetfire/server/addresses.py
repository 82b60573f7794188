"""Whose request this is."""

import hashlib
from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

IpAddress = IPv4Address | IPv6Address


def client_address(
    peer: str, forwarded_for: Iterable[str], trusted: Sequence[IPv4Network | IPv6Network]
) -> IpAddress:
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


def client_at(address: IpAddress) -> str:
    """An IPv6 /64 is one client, since one computer may use all of it."""
    return str(IPv6Network((int(address), 64), strict=False) if isinstance(address, IPv6Address) else address)


def client_key(address: str, unlimited: Sequence[IPv4Network | IPv6Network]) -> str | None:
    """What the limits count an address under, or None if it is exempt. It is a hash, since it is stored."""
    ip = ip_address(address)
    if any(ip in network for network in unlimited):
        return None
    return hashlib.sha256(client_at(ip).encode()).hexdigest()[:20]


def parse_ip(text: str) -> IpAddress:
    """An IPv4 address is itself, even when it is written as IPv6. Raises `ValueError`."""
    address = ip_address(text)
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _parse(text: str) -> IpAddress | None:
    # Some proxies add the port: 203.0.113.7:4711, or [2001:db8::7]:4711.
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        return parse_ip(text.partition("%")[0])
    except ValueError:
        return None
