"""A bot's file, read once, so that editing it changes no game that is under way."""

import codecs
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from fleetfire.protocol.text import clean_text
from fleetfire_cli.errors import CommandError
from fleetfire_cli.paths import with_home

_MAX_MEGABYTES = 4


class Source(NamedTuple):
    path: Path
    text: str


def read_source(path: Path) -> Source:
    shown = clean_text(str(path))
    try:
        with with_home(path).open("rb") as file:
            content = file.read(_MAX_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {shown}: {error.strerror}.") from None
    if len(content) > _MAX_MEGABYTES * 2**20:
        raise CommandError(f"{shown} is over {_MAX_MEGABYTES} MB. Keep a bot's data in a file beside it.")
    return Source(with_home(path).resolve(), _decode(content))


def _decode(content: bytes) -> str:
    """As Python would, or else as Windows' shells and editors save."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    try:
        return decode_source(content)
    except (SyntaxError, UnicodeError, LookupError):
        return content.decode("cp1252", errors="replace")
