"""What an entry of a limit says: a room's code, if it has one, and when it was made. It may be junk."""

from fleetfire.clock import Millis
from fleetfire.server.broker import Entry


def place_entry(code: str, at: Millis) -> bytes:
    return f"{code} {at}".encode()


def code_in(entry: Entry) -> str:
    return entry.data.partition(b" ")[0].decode(errors="replace")


def time_in(entry: Entry) -> Millis:
    """Junk counts as very old."""
    last_word = entry.data.rpartition(b" ")[2]
    return int(last_word) if last_word.isdigit() and len(last_word) < 20 else 0
