"""Paths as people type them, and the user's data folder."""

from pathlib import Path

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
