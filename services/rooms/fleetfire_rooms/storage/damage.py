"""The entries that no release can read. Each is logged once, and counted for as long as it is there."""

from collections.abc import Set

import structlog

from fleetfire.protocol.room_code import RoomCode

log = structlog.get_logger(__name__)


class DamageList:
    def __init__(self) -> None:
        # With what is wrong with each.
        self.rooms: dict[RoomCode, str] = {}
        self.foreign_keys: set[str] = set()

    def note_room(self, code: RoomCode, why: str) -> None:
        if code not in self.rooms:
            log.error("a room is damaged: `fleetfire admin close` removes it", room=code, why=why)
        self.rooms[code] = why

    def note_foreign_keys(self, keys: set[str]) -> None:
        if new := sorted(keys - self.foreign_keys):
            log.warning("ignoring entries that are no room's", stream="rooms", count=len(new), keys=new[:5])
        self.foreign_keys = keys

    def keep_only(self, codes: Set[str]) -> None:
        self.rooms = {code: why for code, why in self.rooms.items() if code in codes}
