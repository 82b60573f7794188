"""The store's folder: its lock, and the space that it holds back for a full disk."""

import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from fleetfire.server.broker.interface import Misconfigured

_MIB = 1024 * 1024
# Deleting is a write too, so it needs space. This is given up a piece at a time, since whatever filled the
# disk may take each piece that SQLite does not.
_RESERVE_BYTES = 4 * _MIB
_PIECE_BYTES = _MIB // 4
# Left free for the write-ahead log, and for the pages that a checkpoint moves from there to the database.
_HEADROOM_BYTES = 2 * _MIB
# A server that is stopping gives up its port a moment before its folder.
_LOCK_SECONDS = 2


class UnusableFolder(Misconfigured):
    """It cannot be written, or another server has it. This says nothing against what it holds."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(f"Rooms cannot be kept in {path}: {reason}.")


class Folder:
    """Made if need be, and locked until `unlock` or the end of the process."""

    def __init__(self, path: Path) -> None:
        self.database = path / "store.sqlite"
        self._path = path
        self._reserve = path / "reserve"
        lock = path / "lock"
        try:
            # It holds chat, players' addresses and the AI's fleets.
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            for file in (lock, self.database, self._reserve):
                # SQLite would open a file that it cannot write, and fail only at the first move. A file that
                # exists is not opened here: closing it would drop this process's locks on it.
                if not file.exists():
                    file.touch(mode=0o600)
                if not os.access(file, os.W_OK):
                    raise UnusableFolder(path, f"its file {file.name} cannot be written")
            self._reserved = self._reserve.stat().st_size
        except FileExistsError:
            raise UnusableFolder(path, "it is not a folder") from None
        except OSError as error:
            raise UnusableFolder(path, (error.strerror or str(error)).lower()) from None
        self._lock = _take_lock(lock)

    def unlock(self) -> None:
        self._lock.close()

    def spare_bytes(self) -> int:
        """What the disk has for new entries. It is negative while the reserve could not be made whole."""
        return shutil.disk_usage(self._path).free - _HEADROOM_BYTES - (_RESERVE_BYTES - self._reserved)

    def fill_reserve(self) -> None:
        with suppress(OSError):
            if self._reserved < _RESERVE_BYTES and self.spare_bytes() >= 0:
                with self._reserve.open("ab") as reserve:
                    # Zeros would take no space on a file system that compresses.
                    reserve.write(os.urandom(max(0, _RESERVE_BYTES - reserve.tell())))
                self._reserved = _RESERVE_BYTES

    def spend_reserve(self) -> bool:
        """Give a piece back to the disk, if one is left."""
        if not self._reserved:
            return False
        self._reserved = max(0, self._reserved - _PIECE_BYTES)
        with suppress(OSError):
            os.truncate(self._reserve, self._reserved)
        return True


def _take_lock(file: Path) -> sqlite3.Connection:
    """A transaction on an empty database: it works on every system, and leaves the store open to backups."""
    lock = None
    try:
        lock = sqlite3.connect(file, timeout=_LOCK_SECONDS, isolation_level=None, check_same_thread=False)
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if lock:
            lock.close()
        in_use = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        reason = "another server is using it" if in_use else f"its lock cannot be taken ({error})"
        raise UnusableFolder(file.parent, reason) from None
    return lock
