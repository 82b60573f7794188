"""Who counts as one client, for the limits that go by address."""

import hashlib
from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network


def client_key(address: str, unlimited: Sequence[IPv4Network | IPv6Network]) -> str | None:
    """What an address is counted under, or None if it is exempt. An IPv6 /64 is one client."""
    ip = ip_address(address)
    if any(ip in network for network in unlimited):
        return None
    client = ip_network((ip, 64), strict=False) if isinstance(ip, IPv6Address) else ip
    return hashlib.sha256(str(client).encode()).hexdigest()[:20]
