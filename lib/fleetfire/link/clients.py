"""Who counts as one client, for the limits that go by address."""

import hashlib
from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Network, ip_address

from fleetfire.addresses import client_at


def client_key(address: str, unlimited: Sequence[IPv4Network | IPv6Network]) -> str | None:
    """What an address is counted under, or None if it is exempt."""
    ip = ip_address(address)
    if any(ip in network for network in unlimited):
        return None
    return hashlib.sha256(client_at(ip).encode()).hexdigest()[:20]
