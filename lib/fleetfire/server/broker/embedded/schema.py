"""The tables of the store. Users keep this file, so a change needs a new `VERSION` and a migration."""

# "FlFi", which tells our file from another program's.
APPLICATION_ID = 0x466C4669
VERSION = 1

# About what an entry's row and its two index rows take, besides its data.
ENTRY_OVERHEAD = 100

# The triggers keep each stream's totals, so nothing has to count. A stream's row outlives its entries, which
# is why numbers never go back.
TABLES = f"""
    BEGIN;
    CREATE TABLE streams (
        name TEXT PRIMARY KEY,
        last_seq INTEGER NOT NULL,
        entries INTEGER NOT NULL,
        bytes INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY,
        stream TEXT NOT NULL,
        seq INTEGER NOT NULL,
        key TEXT NOT NULL,
        stored_at REAL NOT NULL,
        data BLOB NOT NULL
    );
    CREATE UNIQUE INDEX entries_by_seq ON entries (stream, seq);
    CREATE INDEX entries_by_key ON entries (stream, key, seq);
    CREATE TRIGGER added AFTER INSERT ON entries BEGIN
        INSERT INTO streams VALUES (new.stream, new.seq, 1, length(new.data) + {ENTRY_OVERHEAD})
        ON CONFLICT (name) DO UPDATE
        SET last_seq = new.seq, entries = entries + 1, bytes = bytes + excluded.bytes;
    END;
    CREATE TRIGGER removed AFTER DELETE ON entries BEGIN
        UPDATE streams SET entries = entries - 1, bytes = bytes - length(old.data) - {ENTRY_OVERHEAD}
        WHERE name = old.stream;
    END;
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {VERSION};
    COMMIT;
"""
