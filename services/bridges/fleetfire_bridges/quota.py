"""The server sees a bridge as one address, so the bridge itself keeps one client from taking everything."""

from collections import Counter

from fleetfire.server.addresses import client_at, parse_ip


class Quota:
    def __init__(self, in_all: int, per_address: int) -> None:
        self._left = in_all
        self._per_address = per_address
        self._held: Counter[str] = Counter()

    def take(self, address: str) -> bool:
        client = client_at(parse_ip(address))
        if not self._left or self._held[client] >= self._per_address:
            return False
        self._left -= 1
        self._held[client] += 1
        return True

    def give_back(self, address: str) -> None:
        client = client_at(parse_ip(address))
        self._left += 1
        self._held[client] -= 1
        if not self._held[client]:
            del self._held[client]
