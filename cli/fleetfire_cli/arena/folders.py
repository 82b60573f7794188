"""The bots in a folder, as a class hands them in."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fleetfire_cli.bots.source import read_source
from fleetfire_cli.errors import CommandError

# With a dot or an underscore come caches, editors' files and what a Mac adds to an archive.
_HIDDEN = (".", "_")
_DEFINES_MOVE = re.compile(r"^(def move\b|move\b|from .* import .*\bmove\b)", re.MULTILINE)


def bots_in(folder: Path) -> Iterator[Path]:
    """Each Python file at any depth, but for those that only serve a file beside them."""
    for place, folders, names in os.walk(folder):
        if "pyvenv.cfg" in names:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith(_HIDDEN))
        files = [Path(place, name) for name in sorted(names) if name.lower().endswith(".py")]
        texts = {file: _text_of(file) for file in files if not file.name.startswith(_HIDDEN)}
        for file, text in texts.items():
            imported = re.compile(rf"^\s*(import .*|from )\b{re.escape(file.stem)}\b", re.MULTILINE)
            is_helper = any(imported.search(other) for beside, other in texts.items() if beside != file)
            if _DEFINES_MOVE.search(text) or not is_helper:
                yield file


def _text_of(file: Path) -> str:
    with suppress(CommandError):
        return read_source(file).text
    return ""
