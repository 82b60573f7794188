import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from fleetfire.protocol import frames, v1
from fleetfire.protocol.framing import FrameError, validate_strictly
from fleetfire.protocol.http import TakeSeat
from fleetfire.protocol.text import clean_text
from tests.lib.games.examples import any_text, seeded

FORBIDDEN = {
    *range(0x20),
    *range(0x7F, 0xA0),
    *(0x061C, 0x200E, 0x200F),
    *range(0x202A, 0x202F),
    *range(0x2066, 0x206A),
    *range(0xD800, 0xE000),
}


def chat_v1(text):
    return v1.parse_frame(json.dumps({"v": 1, "type": "CHAT", "text": text})).text


def chat_v2(text):
    return frames.parse_client_frame(json.dumps({"v": 2, "type": "CHAT", "id": 1, "text": text})).text


each_version = pytest.mark.parametrize("chat", [chat_v1, chat_v2])


@each_version
def test_exactly_the_documented_characters_are_refused(chat):
    refused = set()
    for code in (*range(0x2100), *range(0xD7F0, 0xE010), 0xFEFF, 0xFFFF, 0x10FFFF):
        try:
            assert chat(f"a{chr(code)}b") == f"a{chr(code)}b"
        except FrameError:
            refused.add(code)
    assert refused == FORBIDDEN


@each_version
def test_length_is_counted_in_utf16_units(chat):
    for text in ("x", "x" * 200, "é" * 200, "😀" * 100):
        assert chat(text) == text
    for text in ("", "x" * 201, "😀" * 100 + "x"):
        with pytest.raises(FrameError, match="text: must be 1 to 200"):
            chat(text)


@pytest.mark.parametrize(
    ("typed", "cleaned"),
    [
        ("  one\r\ntwo\tthree ", "one two three"),
        ("\u202eplain\x00\ud800", "plain"),
        ("👩\u200d🚀", "👩\u200d🚀"),
        ("x" * 199 + "😀", "x" * 199),
    ],
    ids=["white space", "forbidden", "joiner", "half an emoji"],
)
def test_cleaning_keeps_what_may_be_sent(typed, cleaned):
    assert clean_text(typed) == cleaned


@seeded(100)
@given(any_text, st.integers(1, 100))
def test_cleaned_text_is_accepted_unless_it_is_empty(text, repeats):
    cleaned = clean_text(text * repeats)
    assert not cleaned or chat_v1(cleaned) == cleaned


def test_name_is_trimmed_and_held_to_32_units():
    assert validate_strictly(TakeSeat, {"name": " Nemo "}).name == "Nemo"
    assert validate_strictly(TakeSeat, {"name": "😀" * 16}).name == "😀" * 16
    for name in ("😀" * 16 + "x", "a\nb"):
        with pytest.raises(ValidationError):
            validate_strictly(TakeSeat, {"name": name})
