"""Whether the store takes writes. One that is full, or on a failing disk, goes on answering reads."""

import structlog

from fleetfire.server.broker import NoSpace, Unavailable
from fleetfire_rooms import metrics
from fleetfire_rooms.storage.room_log import RoomLog

log = structlog.get_logger(__name__)


class StoreCheck:
    def __init__(self, room_log: RoomLog) -> None:
        self._log = room_log
        self._is_refusing = False

    async def run(self) -> None:
        """Raises `Unavailable` unless a record could be stored now."""
        try:
            await self._log.probe()
        except Unavailable:
            metrics.STORE_ANSWERS.set(0)
            raise
        metrics.STORE_ANSWERS.set(1)
        if not self._log.needs_trial_write:
            return
        try:
            await self._log.write_on_trial()
        except Unavailable as error:
            if not self._is_refusing:
                # An answer that is merely lost, as in an election, needs no operator.
                tell = log.error if isinstance(error, NoSpace) else log.warning
                tell("the store takes no writes, so games are paused", reason=str(error))
            self._note(is_refusing=True)
            raise
        if self._is_refusing:
            log.info("the store takes writes again")
        self._note(is_refusing=False)

    def _note(self, *, is_refusing: bool) -> None:
        self._is_refusing = is_refusing
        metrics.STORE_WRITABLE.set(not is_refusing)
