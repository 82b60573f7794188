"""One stream's entries and limits, as SQL. Every method runs inside a transaction."""

from fleetfire.server.broker.embedded.database import Database
from fleetfire.server.broker.embedded.schema import ENTRY_OVERHEAD
from fleetfire.server.broker.interface import Conflict, Entry, Full, StreamSpec, Usage

# Each names its index: left to choose, SQLite may walk a whole stream to find one key.
_OF_STREAM = "FROM entries INDEXED BY entries_by_seq WHERE stream = ?1"
_OF_KEY = "FROM entries INDEXED BY entries_by_key WHERE stream = ?1 AND key = ?2"
_ENTRY = "SELECT seq, key, CAST(data AS BLOB)"
_TOTALS_AND_LAST_OF_KEY = (
    f"SELECT last_seq, entries, coalesce((SELECT max(seq) {_OF_KEY}), 0) FROM streams WHERE name = ?1"
)


class Log:
    def __init__(self, database: Database, name: str) -> None:
        self.limits = StreamSpec(name)
        self._database = database
        self._name = name

    def append(self, key: str, data: bytes, after: int | None) -> int:
        database, name, limits = self._database, self._name, self.limits
        row = database.sql.execute(_TOTALS_AND_LAST_OF_KEY, (name, key)).fetchone()
        last_seq, size, last_of_key = row or (0, 0, 0)
        if after is not None and after != last_of_key:
            raise Conflict(f"The last entry of {key} is not {after}.")
        if limits.latest_only and last_of_key:
            replaced = database.value(f"SELECT sum(length(data) + ?3) {_OF_KEY}", name, key, ENTRY_OVERHEAD)
            database.claim(len(data) + ENTRY_OVERHEAD, replacing=replaced)
            self.purge(key)
        elif (limits.max_entries and size >= limits.max_entries) or self._is_full(key):
            raise Full(f"There is no room for another entry of {key}.")
        else:
            database.claim(len(data) + ENTRY_OVERHEAD)
        seq: int = last_seq + 1
        database.sql.execute(
            "INSERT INTO entries (stream, seq, key, stored_at, data) VALUES (?, ?, ?, ?, ?)",
            (name, seq, key, database.now(), data),
        )
        return seq

    def get(self, seq: int) -> Entry | None:
        return self._entry(f"{_ENTRY} {_OF_STREAM} AND seq = ?2", seq)

    def last(self, key: str) -> Entry | None:
        return self._entry(f"{_ENTRY} {_OF_KEY} ORDER BY seq DESC LIMIT 1", key)

    def first(self, key: str | None, start: int) -> Entry | None:
        if key is None:
            return self._entry(f"{_ENTRY} {_OF_STREAM} AND seq >= ?2 ORDER BY seq LIMIT 1", start)
        return self._entry(f"{_ENTRY} {_OF_KEY} AND seq >= ?3 ORDER BY seq LIMIT 1", key, start)

    def after(self, seq: int) -> list[Entry]:
        rows = self._database.sql.execute(
            f"{_ENTRY} {_OF_STREAM} AND seq > ?2 ORDER BY seq", (self._name, seq)
        )
        return list(map(Entry._make, rows))

    def size(self) -> int:
        return self._database.value("SELECT entries FROM streams WHERE name = ?", self._name) or 0

    def last_seq(self) -> int:
        return self._database.value("SELECT last_seq FROM streams WHERE name = ?", self._name) or 0

    def counts(self) -> dict[str, int]:
        query = "SELECT key, count(*) FROM entries WHERE stream = ? GROUP BY key"
        return dict(self._database.sql.execute(query, (self._name,)))

    def usage(self) -> Usage:
        used = self._database.value("SELECT bytes FROM streams WHERE name = ?", self._name)
        return Usage(used or 0, self._database.free_bytes())

    def remove(self, seq: int) -> None:
        self._delete(f"{_OF_STREAM} AND seq = ?2", seq)

    def purge(self, key: str) -> None:
        self._delete(_OF_KEY, key)

    def trim(self) -> None:
        """Drop the oldest of what is over the limits' counts."""
        if per_key := 1 if self.limits.latest_only else self.limits.max_per_key:
            oldest_of_key = f"FROM entries WHERE id IN (SELECT id {_OF_KEY} ORDER BY seq LIMIT ?3)"
            for key, count in self.counts().items():
                if count > per_key:
                    self._delete(oldest_of_key, key, count - per_key)
        if self.limits.max_entries and (excess := self.size() - self.limits.max_entries) > 0:
            self._delete(f"FROM entries WHERE id IN (SELECT id {_OF_STREAM} ORDER BY seq LIMIT ?2)", excess)

    def age_out(self) -> None:
        """Drop what is past the age limit."""
        if self.limits.max_age_seconds is None:
            return
        cutoff = self._database.now() - self.limits.max_age_seconds
        query = f"SELECT seq {_OF_STREAM} AND stored_at > ?2 ORDER BY seq LIMIT 1"
        if (oldest_kept := self._database.value(query, self._name, cutoff)) is None:
            self._delete(_OF_STREAM)
        else:
            self._delete(f"{_OF_STREAM} AND seq < ?2", oldest_kept)

    def _is_full(self, key: str) -> bool:
        most = self.limits.max_per_key
        return (
            most is not None and self._database.value(f"SELECT count(*) {_OF_KEY}", self._name, key) >= most
        )

    def _entry(self, query: str, *arguments: object) -> Entry | None:
        row = self._database.sql.execute(query, (self._name, *arguments)).fetchone()
        return Entry._make(row) if row else None

    def _delete(self, entries: str, *arguments: object) -> None:
        self._database.sql.execute(f"DELETE {entries}", (self._name, *arguments))
