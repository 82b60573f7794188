"""Which rooms replicas are alive, and which of them to ask about a room."""

import zlib
from hashlib import blake2b

from fleetfire.clock import Millis
from fleetfire.server.rpc.messages import ANY_REPLICA, BEAT_SECONDS, Beat, inbox_of

# Three missed beats. Being wrong is cheap: another replica serves the rooms for a moment.
SILENT_SECONDS = 3.2 * BEAT_SECONDS
_MASK = 2**64 - 1


class Replicas:
    """Every gateway sends a room's requests to the same replica, which therefore has it cached.

    That is only an economy. When gateways disagree, compare-and-set keeps the room right.
    During an upgrade the newer replicas are asked first, since the older cannot read what those have written.
    """

    def __init__(self) -> None:
        self._heard: dict[str, tuple[float, Beat]] = {}
        self._inboxes: list[str] = []
        # How many of them, from the first on, read the newest records.
        self._newest = 0
        self._factors: list[tuple[int, str]] = []
        # Rises whenever a replica comes, goes or recovers: pushes may have been lost, and rooms have moved.
        self.changes = 0
        # Rises when the last replica goes, and again when one comes.
        self.outages = 0

    def __len__(self) -> int:
        return len(self._inboxes)

    def __contains__(self, inbox: str) -> bool:
        return inbox in self._inboxes

    @property
    def has_older(self) -> bool:
        return self._newest < len(self._inboxes)

    @property
    def last_beats(self) -> dict[str, Millis]:
        """When each sent the last beat that we have heard, by its own clock."""
        return {sender: beat.at for sender, (_, beat) in self._heard.items()}

    @property
    def record_version(self) -> int:
        """The newest that any of them reads, or 0 if none is heard."""
        return max((beat.record_version for _, beat in self._heard.values()), default=0)

    def hear(self, beat: Beat, now: float) -> None:
        before = self._heard.pop(beat.sender, None)
        if not beat.leaving:
            self._heard[beat.sender] = (now, beat)
        if before is None or beat.leaving or before[1].epoch != beat.epoch:
            self._changed()

    def forget_silent(self, now: float) -> None:
        alive = {sender: last for sender, last in self._heard.items() if now - last[0] < SILENT_SECONDS}
        if len(alive) < len(self._heard):
            self._heard = alive
            self._changed()

    def subject_for(self, key: str, attempt: int) -> str:
        if not self._inboxes:
            return ANY_REPLICA
        step = attempt % len(self._inboxes)
        if step >= self._newest:
            return self._inboxes[step]
        # Rendezvous hashing: each replica draws a number for the room, so a newcomer takes only its share.
        digest = zlib.crc32(key.encode()) + 1
        return sorted([(digest * factor & _MASK, inbox) for factor, inbox in self._factors])[step][1]

    def _changed(self) -> None:
        ranked = sorted((-beat.record_version, inbox_of(beat.sender)) for _, beat in self._heard.values())
        self.outages += bool(ranked) != bool(self._inboxes)
        self._inboxes = [inbox for _, inbox in ranked]
        self._newest = sum(rank == ranked[0][0] for rank, _ in ranked)
        self._factors = [(_factor_of(inbox), inbox) for inbox in self._inboxes[: self._newest]]
        self.changes += 1


def _factor_of(inbox: str) -> int:
    return int.from_bytes(blake2b(inbox.encode(), digest_size=8).digest()) | 1
