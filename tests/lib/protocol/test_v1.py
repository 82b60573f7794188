import json

import pytest

from fleetfire.protocol.framing import FrameError
from fleetfire.protocol.v1 import parse_frame


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        *(({"type": "SHOT", "seq": seq, "coord": "A1"}, "seq") for seq in (0, -1, 2**31, 10**100, None)),
        *(
            ({"type": "SHOT", "seq": 1, "coord": coord}, "coord")
            for coord in ("a1", "K1", "A0", "A11", "A01", "A1\n", " A1", "A\u0661", "", 11)
        ),
        ({"type": "RESULT", "seq": 1, "outcome": "miss"}, "outcome"),
        ({"type": "RESULT", "seq": 1, "outcome": "HIT", "ship": "CARRIER"}, "ship comes with SUNK"),
        ({"type": "RESULT", "seq": 1, "outcome": "SUNK"}, "ship comes with SUNK"),
        ({"type": "RESULT", "seq": 1, "outcome": "GAME_OVER"}, "ship comes with SUNK"),
        ({"type": "RESULT", "seq": 1, "outcome": "SUNK", "ship": "DESTROYER"}, "ship"),
        ({"type": "ERROR", "code": "OOPS"}, "code"),
        ({"type": "ERROR", "code": "FATAL", "detail": "x" * 201}, "detail"),
        ({"type": "ERROR", "code": "FATAL", "detail": "\x1b[2J"}, "detail"),
        ({"type": "HELLO", "seq": 1}, "Unknown field 'seq'"),
        ({"type": "PING"}, "type: must be one of HELLO, READY, QUIT, SHOT, RESULT, CHAT, ERROR"),
    ],
)
def test_bad_value_is_refused_with_its_field(fields, cause):
    with pytest.raises(FrameError, match=f"^{cause}") as caught:
        parse_frame(json.dumps({"v": 1, **fields}))
    assert caught.value.code == "VALIDATION"
