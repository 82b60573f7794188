import json

import pytest

from fleetfire.games.board import board_of
from fleetfire.games.moves import Answer
from fleetfire.games.naval.position import Sea
from fleetfire.games.naval.rules import MAX_FLEET_CELLS, MAX_SHIPS
from fleetfire.games.naval.weapons import MAX_SPREAD, strike
from fleetfire.protocol import frames
from fleetfire.protocol.framing import MAX_FRAME_BYTES, MAX_INTEGER, FrameError, encode
from tests.lib.games.examples import SALT

LONGEST_NAME = "N" * 24


def parse(**fields):
    return frames.parse_client_frame(json.dumps({"v": 2, **fields}))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"type": "FIRE", "cells": []}, "cells"),
        ({"type": "FIRE", "cells": "A1"}, "cells"),
        *(({"type": "FIRE", "cells": [cell]}, "cells.0") for cell in ("a1", "A0", "A27", "A1\n", None)),
        ({"type": "FIRE", "cells": ["A1"], "weapon": "laser"}, "weapon"),
        ({"type": "READY", "commitment": "A" * 64}, "commitment"),
        ({"type": "REPORT", "results": []}, "results"),
        ({"type": "REPORT", "results": [{"outcome": "GAME_OVER"}]}, "results.0.outcome"),
        ({"type": "REPORT", "results": [{"outcome": "HIT", "cell": "A1"}]}, "Unknown field 'cell'"),
        ({"type": "DRAW", "start": "A1", "end": "A2"}, "from"),
        ({"type": "DRAW", "from": "A1", "to": "A2", "start": "A1"}, "Unknown field 'start'"),
        ({"type": "REVEAL", "salt": "salt", "fleet": []}, "salt"),
        ({"type": "REVEAL", "salt": SALT, "fleet": [{"ship": "N" * 25, "cells": []}]}, "fleet.0.ship"),
        ({"type": "PING"}, "Unknown field 'id'"),
        ({"type": "WELCOME"}, "type"),
    ],
)
def test_bad_command_is_refused_with_its_field_and_its_id(fields, cause):
    with pytest.raises(FrameError, match=f"^{cause}") as caught:
        parse(id=7, **fields)
    assert caught.value.code == "VALIDATION"
    assert frames.id_in(json.dumps({"id": 7, **fields})) == 7


@pytest.mark.parametrize("command_id", [None, 0, -1, 2**53, "7", 7.0, True])
def test_unreadable_id_is_not_echoed(command_id):
    with pytest.raises(FrameError, match=r"^id: "):
        parse(type="RESIGN", id=command_id)
    assert frames.id_in(json.dumps({"id": command_id})) is None


def test_null_counts_as_absent_inside_a_result():
    assert parse(type="REPORT", id=1, results=[{"outcome": "HIT", "ship": None}]).results == [
        Answer(outcome="HIT")
    ]


def test_token_stays_out_of_a_frames_repr():
    assert "secret" not in repr(parse(type="HELLO", token="secret"))


def test_error_with_no_id_says_null():
    assert json.loads(
        encode(frames.Error(id=None, code="RATE_LIMITED", detail="Wait.", retry_after_ms=5))
    ) == {
        "v": 2,
        "type": "ERROR",
        "id": None,
        "code": "RATE_LIMITED",
        "detail": "Wait.",
        "retryAfterMs": 5,
    }


def assert_fits_one_frame(**fields):
    """With the spaces that `json.dumps` adds, since most bots will write it so."""
    text = json.dumps({"v": 2, "id": MAX_INTEGER, **fields})
    assert frames.parse_client_frame(text).type == fields["type"]
    assert len(text.encode()) <= MAX_FRAME_BYTES


def test_largest_reveal_fits_one_frame():
    cells = ["Z26"] * (MAX_FLEET_CELLS // MAX_SHIPS)
    assert len(cells) * MAX_SHIPS == MAX_FLEET_CELLS
    assert_fits_one_frame(
        type="REVEAL", salt=SALT, fleet=[{"ship": LONGEST_NAME, "cells": cells}] * MAX_SHIPS
    )


def test_largest_report_fits_one_frame():
    board = board_of(26)
    every_third_row = [index for index in range(board.area - 26 * 3) if index // 26 % 3 == 0]
    ablaze = Sea(hits=tuple(every_third_row), burning=sum(1 << index for index in every_third_row))
    largest_salvo = list(range(board.area - MAX_SHIPS, board.area))
    struck = len(strike(board, ablaze, largest_salvo, "gun").cells)
    assert struck == MAX_SHIPS + MAX_SPREAD
    sinkings = [{"outcome": "SUNK", "ship": LONGEST_NAME}] * MAX_SHIPS
    assert_fits_one_frame(type="REPORT", results=sinkings + [{"outcome": "MISS"}] * (struck - MAX_SHIPS))
