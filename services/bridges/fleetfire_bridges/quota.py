"""The server sees a bridge as one address, so the bridge itself keeps one client from taking everything."""

from collections import Counter


class Quota:
    def __init__(self, in_all: int, per_address: int) -> None:
        self._left = in_all
        self._per_address = per_address
        self._held: Counter[str] = Counter()

    def take(self, address: str) -> bool:
        if not self._left or self._held[address] >= self._per_address:
            return False
        self._left -= 1
        self._held[address] += 1
        return True

    def give_back(self, address: str) -> None:
        self._left += 1
        self._held[address] -= 1
        if not self._held[address]:
            del self._held[address]
