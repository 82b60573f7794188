"""Which rooms replicas are alive, and which of them to ask about a room."""

import zlib

from fleetfire.server.rpc.messages import ANY_REPLICA, BEAT_SECONDS, Beat, inbox_of

# Three missed beats. Being wrong is cheap: another replica serves the rooms for a moment.
SILENT_SECONDS = 3.2 * BEAT_SECONDS


class Replicas:
    """Every gateway sends a room's requests to the same replica, which therefore has it cached.

    That is only an economy. When gateways disagree, compare-and-set keeps the room right.
    """

    def __init__(self) -> None:
        self._heard: dict[str, tuple[float, int]] = {}
        self._inboxes: list[str] = []
        # Rises whenever a replica comes, goes or recovers: pushes may have been lost, and rooms have moved.
        self.changes = 0

    def __len__(self) -> int:
        return len(self._inboxes)

    def __contains__(self, inbox: str) -> bool:
        return inbox in self._inboxes

    def hear(self, beat: Beat, now: float) -> None:
        before = self._heard.pop(beat.sender, None)
        if not beat.leaving:
            self._heard[beat.sender] = (now, beat.epoch)
        if before is None or beat.leaving or before[1] != beat.epoch:
            self._changed()

    def forget_silent(self, now: float) -> None:
        alive = {sender: last for sender, last in self._heard.items() if now - last[0] < SILENT_SECONDS}
        if len(alive) < len(self._heard):
            self._heard = alive
            self._changed()

    def subject_for(self, key: str, attempt: int) -> str:
        if not self._inboxes:
            return ANY_REPLICA
        return self._inboxes[(zlib.crc32(key.encode()) + attempt) % len(self._inboxes)]

    def _changed(self) -> None:
        self._inboxes = sorted(inbox_of(sender) for sender in self._heard)
        self.changes += 1
