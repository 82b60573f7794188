"""The SQLite connection: opening and checking it, and how much more it can take."""

import asyncio
import sqlite3
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from fleetfire.server.broker.embedded import schema
from fleetfire.server.broker.embedded.folder import Folder, UnusableFolder
from fleetfire.server.broker.interface import Misconfigured, NoSpace

_PRAGMAS = """
    PRAGMA journal_mode = WAL;
    -- A commit is on the disk before anyone hears of it. macOS needs the second line for that.
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;
    -- Statements run on the event loop, so they neither write to the disk nor wait for a lock.
    PRAGMA cache_spill = OFF;
    PRAGMA temp_store = MEMORY;
    PRAGMA busy_timeout = 0;
    PRAGMA cache_size = -16384;
    -- A log of about 1 MiB, which the folder's reserve can always absorb. A long backup makes it grow.
    PRAGMA wal_autocheckpoint = 256;
    PRAGMA journal_size_limit = 8388608;
    -- Some builds overwrite each page that is freed, for which a full disk has no room in the log.
    PRAGMA secure_delete = FAST;
"""
# Free pages that are not promised to entries, since one append may split a page in each tree.
_SLACK_PAGES = 8
# The last is what a missing table gives.
_SIGNS_OF_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def is_disk_full(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)


class Database:
    """Any thread may use it, but only one at a time."""

    def __init__(self, path: Path | None, max_bytes: int | None) -> None:
        self.path = path
        self.max_bytes = max_bytes
        self._folder: Folder | None = None
        self._latest_stored_at = 0.0
        self._clock_offset: float | None = None
        # What the disk can still take in this transaction, once someone has asked.
        self._disk_bytes: int | None = None
        self.open()

    def open(self) -> None:
        """Raises `Misconfigured`."""
        with ExitStack() as undo:
            if self.path:
                self._folder = Folder(self.path)
                undo.callback(self._folder.unlock)
            file = self._folder.database if self._folder else ":memory:"
            try:
                self.sql = sqlite3.connect(file, isolation_level=None, check_same_thread=False)
                undo.callback(self.sql.close)
                self._prepare_even_on_a_full_disk(file)
            except sqlite3.DatabaseError as error:
                if self.path and error.sqlite_errorcode & 0xFF not in _SIGNS_OF_DAMAGE:
                    raise UnusableFolder(self.path, str(error)) from None
                raise _damaged(file, str(error)) from None
            undo.pop_all()
        if self._folder:
            self._folder.fill_reserve()

    def close(self) -> None:
        self.sql.close()
        if self._folder:
            self._folder.unlock()

    def value(self, query: str, *arguments: object) -> Any:
        """The first column of the first row, or None."""
        row = self.sql.execute(query, arguments).fetchone()
        return row and row[0]

    def now(self) -> float:
        """Seconds since 1970, at the event loop's pace. They never go back, even if the computer's do."""
        elapsed = asyncio.get_running_loop().time()
        if self._clock_offset is None:
            self._clock_offset = max(time.time(), self._latest_stored_at) - elapsed
        return self._clock_offset + elapsed

    def begin(self) -> None:
        self._disk_bytes = None
        self.sql.execute("BEGIN")

    def commit(self) -> None:
        """Waits for the disk."""
        self.sql.commit()
        if self._folder:
            self._folder.fill_reserve()

    def free_bytes(self) -> int | None:
        limits = (self._free_on_disk(), self._free_under_limit())
        return min((max(0, limit) for limit in limits if limit is not None), default=None)

    def claim(self, size: int, *, replacing: int = 0) -> None:
        """Count so many bytes as taken, or raise `NoSpace`."""
        if (free := self._free_under_limit()) is not None and size - replacing > free:
            raise NoSpace(f"The store has reached its limit of {self.max_bytes} bytes.")
        if (free := self._free_on_disk()) is not None:
            if size > free:
                raise self.disk_is_full()
            self._disk_bytes = free - size

    def disk_is_full(self) -> NoSpace:
        return NoSpace(f"The disk that holds {self.path} is full.")

    def empty_log(self) -> None:
        """Move the write-ahead log into the database, so that its space is used again. Waits for the disk."""
        with suppress(sqlite3.Error):
            self.sql.execute("PRAGMA wal_checkpoint(RESTART)")

    def spend_reserve(self) -> bool:
        """Make a little room on a full disk, if that is still possible. Waits for the disk."""
        spent = self._folder is not None and self._folder.spend_reserve()
        if spent:
            self.empty_log()
        return spent

    def _free_under_limit(self) -> int | None:
        if self.max_bytes is None:
            return None
        return self.max_bytes - int(self.value("SELECT total(bytes) FROM streams"))

    def _free_on_disk(self) -> int | None:
        if self._folder and self._disk_bytes is None:
            reusable = (self.value("PRAGMA freelist_count") - _SLACK_PAGES) * self._page_bytes
            self._disk_bytes = max(0, self._folder.spare_bytes()) + max(0, reusable)
        return self._disk_bytes

    def _prepare_even_on_a_full_disk(self, file: Path | str) -> None:
        while True:
            try:
                return self._prepare(file)
            except sqlite3.Error as error:
                self.sql.rollback()
                if not (is_disk_full(error) and self.spend_reserve()):
                    raise

    def _prepare(self, file: Path | str) -> None:
        is_new = not self.value("SELECT count(*) FROM sqlite_master")
        if not is_new:
            self._check(file)
        self.sql.executescript(_PRAGMAS + (schema.TABLES if is_new else ""))
        self._page_bytes: int = self.value("PRAGMA page_size")
        self._latest_stored_at = self.value("SELECT stored_at FROM entries ORDER BY id DESC LIMIT 1") or 0.0

    def _check(self, file: Path | str) -> None:
        if self.value("PRAGMA application_id") != schema.APPLICATION_ID:
            raise Misconfigured(f"{file} is another program's database. Choose another folder.")
        if self.value("PRAGMA user_version") > schema.VERSION:
            raise Misconfigured(
                f"A later release of Fleetfire wrote {file}. Run that release, or restore an earlier backup."
            )
        if (verdict := self.value("PRAGMA quick_check(1)")) != "ok":
            raise _damaged(file, verdict.splitlines()[-1])


def _damaged(file: Path | str, reason: str) -> Misconfigured:
    return Misconfigured(
        f"{file} is damaged ({reason}). Restore a backup, or move its folder away to start with no rooms."
    )
