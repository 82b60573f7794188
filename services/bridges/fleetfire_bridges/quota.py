"""The server sees a bridge as one address, so the bridge itself keeps one client from taking everything."""

from collections import Counter
from ipaddress import IPv6Address

from fleetfire.addresses import parse_ip


class Quota:
    def __init__(self, in_all: int, per_address: int) -> None:
        self._left = in_all
        self._per_address = per_address
        self._held: Counter[bytes] = Counter()

    def take(self, address: str) -> bool:
        client = _client_at(address)
        if not self._left or self._held[client] >= self._per_address:
            return False
        self._left -= 1
        self._held[client] += 1
        return True

    def give_back(self, address: str) -> None:
        client = _client_at(address)
        self._left += 1
        self._held[client] -= 1
        if not self._held[client]:
            del self._held[client]


def _client_at(address: str) -> bytes:
    """An IPv6 /64 is one client, as it is to the server: one computer may use all of it."""
    ip = parse_ip(address)
    return ip.packed[:8] if isinstance(ip, IPv6Address) else ip.packed
