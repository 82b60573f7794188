"""One stream's entries and limits, shared by all of its handles."""

import asyncio
from bisect import bisect_left

from fleetfire.server.broker.interface import Conflict, Entry, Full, StreamSpec


class Log:
    def __init__(self) -> None:
        self._limits = StreamSpec("unlimited")
        self._last_seq = 0
        self._entries: dict[int, Entry] = {}
        self._stored_at: dict[int, float] = {}
        # Sequence numbers, rising: of all entries, and of each key's.
        self._all: list[int] = []
        self._by_key: dict[str, list[int]] = {}
        self._ageing: asyncio.TimerHandle | None = None

    def __len__(self) -> int:
        return len(self._all)

    def set_limits(self, limits: StreamSpec) -> None:
        self._limits = limits
        if per_key := 1 if limits.latest_only else limits.max_per_key:
            for seqs in list(self._by_key.values()):
                self._remove_all(seqs[:-per_key])
        if limits.max_entries:
            self._remove_all(self._all[: -limits.max_entries])
        self._schedule_ageing()

    def append(self, key: str, data: bytes, after: int | None) -> int:
        seqs = self._by_key.get(key, [])
        if after is not None and after != (seqs[-1] if seqs else 0):
            raise Conflict(f"The last entry of {key} is not {after}.")
        if self._limits.latest_only and seqs:
            self.purge(key)
        elif len(seqs) == self._limits.max_per_key or len(self) == self._limits.max_entries:
            raise Full(f"There is no room for another entry of {key}.")

        seq = self._last_seq = self._last_seq + 1
        self._entries[seq] = Entry(seq, key, data)
        self._stored_at[seq] = asyncio.get_running_loop().time()
        self._all.append(seq)
        self._by_key.setdefault(key, []).append(seq)
        if self._ageing is None:
            self._schedule_ageing()
        return seq

    def get(self, seq: int) -> Entry | None:
        return self._entries.get(seq)

    def last(self, key: str) -> Entry | None:
        seqs = self._by_key.get(key)
        return self._entries[seqs[-1]] if seqs else None

    def first(self, key: str | None, start: int) -> Entry | None:
        seqs = self._all if key is None else self._by_key.get(key, [])
        index = bisect_left(seqs, start)
        return self._entries[seqs[index]] if index < len(seqs) else None

    def used(self) -> int:
        return sum(len(entry.data) for entry in self._entries.values())

    def counts(self) -> dict[str, int]:
        return {key: len(seqs) for key, seqs in self._by_key.items()}

    def remove(self, seq: int) -> None:
        entry = self._entries.pop(seq, None)
        if entry is None:
            return
        del self._stored_at[seq]
        for seqs in (self._all, self._by_key[entry.key]):
            del seqs[bisect_left(seqs, seq)]
        if not self._by_key[entry.key]:
            del self._by_key[entry.key]

    def purge(self, key: str) -> None:
        self._remove_all(self._by_key.get(key, []))

    def _remove_all(self, seqs: list[int]) -> None:
        for seq in seqs[::-1]:
            self.remove(seq)

    def _schedule_ageing(self) -> None:
        if self._ageing is not None:
            self._ageing.cancel()
            self._ageing = None
        if self._limits.max_age_seconds is not None and self._all:
            oldest = self._stored_at[self._all[0]]
            due = oldest + self._limits.max_age_seconds
            self._ageing = asyncio.get_running_loop().call_at(due, self._age_out, oldest, due)

    def _age_out(self, oldest: float, due: float) -> None:
        # A timer may fire a shade early or very late: what it was set for goes in either case.
        cutoff = oldest + max(0.0, asyncio.get_running_loop().time() - due)
        while self._all and self._stored_at[self._all[0]] <= cutoff:
            self.remove(self._all[0])
        self._schedule_ageing()
