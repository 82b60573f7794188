"""Paths as people type them, the user's data folder, and writing a file there."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from platformdirs import user_data_path


def data_folder() -> Path:
    """Raises `RuntimeError` for a user with no home folder."""
    return user_data_path("fleetfire", appauthor=False)


def with_home(path: Path) -> Path:
    """As a shell does it: `~bot.py` names no user's home, and so is a file's name."""
    try:
        return path.expanduser()
    except RuntimeError:
        return path


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A new file that only its owner can read. It gets this name once it is whole, and on the disk."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".fleetfire-")
    try:
        with os.fdopen(handle, "w+b") as file:
            yield file
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
