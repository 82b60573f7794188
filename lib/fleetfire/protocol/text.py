"""Text that people type: chat and names. Lengths are UTF-16 units, as a browser counts them."""

import re
from typing import Annotated

from pydantic import AfterValidator

MAX_TEXT = 200
MAX_NAME = 32
MAX_TITLE = 80

# Controls, marks that reorder the text around them, and lone surrogates. Joiners stay: emoji need them.
_FORBIDDEN = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def clean_text(text: str, limit: int = MAX_TEXT) -> str:
    """What a client may send of a text: no forbidden character, and cut to the limit. It may be empty."""
    spaced = re.sub(r"[\t\r\n]+", " ", text)
    units = _FORBIDDEN.sub("", spaced).strip().encode("utf-16-le")
    return units[: 2 * limit].decode("utf-16-le", errors="ignore")


def _check(text: str, shortest: int, longest: int) -> str:
    if _FORBIDDEN.search(text):
        raise ValueError("must not hold control or direction characters")
    if not shortest <= len(text.encode("utf-16-le")) // 2 <= longest:
        raise ValueError(f"must be {shortest} to {longest} characters long")
    return text


Text = Annotated[str, AfterValidator(lambda text: _check(text, 1, MAX_TEXT))]
Detail = Annotated[str, AfterValidator(lambda text: _check(text, 0, MAX_TEXT))]
Name = Annotated[str, AfterValidator(lambda text: _check(text, 0, MAX_NAME).strip())]
Title = Annotated[str, AfterValidator(lambda text: _check(text, 0, MAX_TITLE).strip())]
