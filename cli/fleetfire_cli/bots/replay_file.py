"""Where `fleetfire bot --replay` saves its game."""

import os
from pathlib import Path

from fleetfire.protocol.text import clean_text
from fleetfire_cli.errors import CommandError
from fleetfire_cli.paths import with_home


class ReplayFile:
    """What can be known to be wrong with the place is said before the game."""

    def __init__(self, path: Path) -> None:
        self._path = with_home(path)
        if os.path.lexists(self._path):
            raise self._refusal("It exists already")
        if not os.access(self._path.parent, os.W_OK):
            raise self._refusal("Its folder is missing, or cannot be written")

    def save(self, replay: str) -> None:
        try:
            with self._path.open("xb") as file:
                file.write(replay.encode())
        except OSError as error:
            raise self._refusal(error.strerror) from None

    def _refusal(self, reason: str | None) -> CommandError:
        return CommandError(f"Cannot save the replay in {clean_text(str(self._path))}: {reason}.")
