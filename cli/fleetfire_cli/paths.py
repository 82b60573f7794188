"""Paths as people type them."""

from pathlib import Path


def with_home(path: Path) -> Path:
    """As a shell does it: `~bot.py` names no user's home, and so is a file's name."""
    try:
        return path.expanduser()
    except RuntimeError:
        return path
