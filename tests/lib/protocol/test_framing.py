"""What the parsers of both versions promise."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fleetfire.protocol import frames, v1
from fleetfire.protocol.framing import FrameError, encode
from tests.lib.games.examples import any_text, json_values, seeded
from tests.lib.protocol.samples import V1, V2

PARSERS = {1: v1.parse_frame, 2: frames.parse_client_frame}
SAMPLES = V1 + V2
FIELDS = sorted({name for sample in SAMPLES for name in sample})

each_version = pytest.mark.parametrize("version", PARSERS)
each_sample = pytest.mark.parametrize(
    "sample", SAMPLES, ids=lambda sample: f"v{sample['v']} {sample['type']}"
)


def refusal(version, text):
    with pytest.raises(FrameError) as caught:
        PARSERS[version](text)
    assert_can_be_told(caught.value)
    return caught.value


def assert_can_be_told(bad):
    """The detail is legal text, so that the strictest v1 client reads the ERROR."""
    assert v1.parse_frame(encode(v1.Error(code=bad.code, detail=bad.detail))).detail == bad.detail != ""


def assert_frame_or_refusal(version, text):
    try:
        frame = PARSERS[version](text)
    except FrameError as bad:
        assert_can_be_told(bad)
    else:
        assert PARSERS[version](encode(frame)) == frame


@each_sample
def test_frame_is_written_as_it_was_read(sample):
    assert json.loads(encode(PARSERS[sample["v"]](json.dumps(sample)))) == sample


@each_sample
def test_only_an_integer_is_an_integer(sample):
    for field in (name for name, value in sample.items() if type(value) is int):
        for lookalike in (str(sample[field]), float(sample[field]), True, [sample[field]]):
            bad = refusal(sample["v"], json.dumps({**sample, field: lookalike}))
            assert bad.code == "VALIDATION"
            assert bad.detail.startswith(f"{field}: ")


@each_sample
def test_null_counts_as_absent(sample):
    def outcome(fields):
        try:
            return PARSERS[sample["v"]](json.dumps(fields))
        except FrameError as bad:
            return bad.code, bad.detail

    for field in FIELDS:
        without = {name: value for name, value in sample.items() if name != field}
        assert outcome({**sample, field: None}) == outcome(without)


@each_sample
def test_unknown_field_is_refused_by_name(sample):
    bad = refusal(sample["v"], json.dumps({**sample, "extra": 1}))
    assert (bad.code, bad.detail) == ("VALIDATION", "Unknown field 'extra'.")


@each_version
@pytest.mark.parametrize("other", [0, 3, -1, 10**30])
def test_another_version_is_a_mismatch_before_any_other_fault(version, other):
    assert (
        refusal(version, json.dumps({"v": other, "type": "NONSENSE", "extra": 1})).code == "VERSION_MISMATCH"
    )


@each_version
@pytest.mark.parametrize(
    "text",
    [
        "",
        "null",
        "[]",
        '"HELLO"',
        "{}",
        '{"v":V}',
        '{"v":V,"type":"hello"}',
        '{"v":V,"type":["HELLO"]}',
        '{"v":V,"type":"HELLO"',
        '{"v":V,"type":"HELLO"}{}',
        '{"v":V,"type":"HELLO",}',
        '{"v":NaN,"type":"HELLO"}',
        '{"v":Ve0,"type":"HELLO"}',
        '{"v":1e999,"type":"HELLO"}',
        '{"v":V,"type":"HELLO","\\ud800":1}',
        '{"v":V,"type":"HELLO","\ud800":1}',
        '{"v":V,"type":"HELLO","\\u202e\\u0000' + "😀" * 300 + '":1}',
        "[" * 4096,
    ],
    ids=lambda text: ascii(text[:36]),
)
def test_text_that_is_no_frame_is_a_validation_fault(version, text):
    assert refusal(version, text.replace("V", str(version))).code == "VALIDATION"


@each_version
@seeded(100)
@given(text=any_text | json_values.map(json.dumps))
def test_any_text_gives_a_frame_or_a_refusal(version, text):
    assert_frame_or_refusal(version, text)


@seeded(500)
@given(st.sampled_from(SAMPLES), st.booleans(), st.data())
def test_frame_with_any_value_in_any_field_gives_a_frame_or_a_refusal(sample, escaped, data):
    field = data.draw(st.sampled_from(list(sample)[::-1]) | st.sampled_from(FIELDS) | any_text)
    text = json.dumps({**sample, field: data.draw(json_values)}, ensure_ascii=escaped)
    assert_frame_or_refusal(sample["v"], text)


@each_sample
def test_frame_with_any_one_character_lost_gives_a_frame_or_a_refusal(sample):
    text = json.dumps(sample)
    for at in range(len(text)):
        assert_frame_or_refusal(sample["v"], text[:at] + text[at + 1 :])
