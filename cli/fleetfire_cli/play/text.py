"""Styled lines. A style travels beside its text and never inside it, so no text can be markup."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from prompt_toolkit.utils import get_cwidth

from fleetfire.protocol.text import clean_text

# Pairs of a style's name and a text.
StyledLine = list[tuple[str, str]]

GAP = 3
# Longer than any message of ours, or any chat with its sender's name.
_LONGEST = 2000


def harmless(text: str) -> str:
    """One line with no control character in it, whatever a server has let through."""
    return " ".join(clean_text(text, _LONGEST).split())


def text_of(line: StyledLine) -> str:
    return "".join(text for _, text in line)


def width_of(lines: Sequence[StyledLine]) -> int:
    return max((get_cwidth(text_of(line)) for line in lines), default=0)


def shorten(text: str, width: int) -> str:
    return text if get_cwidth(text) <= width else _start_of(text, width - 2) + ".."


def wrap(text: str, width: int, style: str = "", indent: str = "  ") -> list[StyledLine]:
    """Later rows are indented, so that the end of a chat cannot pass for a message of its own."""
    room = max(width - len(indent), 2)
    rows = [""]
    for word in re.findall(r" *[^ ]+", text):
        if get_cwidth(rows[-1] + word) <= width:
            rows[-1] += word
            continue
        word = word.lstrip()
        while word:
            part = _start_of(word, room)
            rows.append(indent + part if rows[0] else part)
            rows, word = rows if rows[0] else rows[1:], word[len(part) :]
    return [[(style, row)] for row in rows]


def beside(left: Sequence[StyledLine], right: Sequence[StyledLine], width: int) -> list[StyledLine]:
    """Side by side, or the right one on top where that would be too wide."""
    column = width_of(left) + GAP
    if column + width_of(right) > width:
        return [*right, [], *left]
    blank: StyledLine = []
    return [
        [*first, ("", " " * (column - width_of([first]))), *second]
        for first, second in zip_longest(left, right, fillvalue=blank)
    ]


def _start_of(text: str, width: int) -> str:
    used = 0
    for index, character in enumerate(text):
        used += get_cwidth(character)
        if used > width:
            return text[:index]
    return text
