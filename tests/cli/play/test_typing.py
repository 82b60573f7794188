"""What typed lines mean."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prompt_toolkit.utils import get_cwidth

from fleetfire import Draw, Fire, RuleError
from fleetfire.games.board import board_of
from fleetfire.games.catalog import LAYOUTS, PRESETS
from fleetfire.games.naval.fleet import check_fleet
from fleetfire.strategies.line.view import LineView
from fleetfire.strategies.naval.view import NavalView
from fleetfire_cli.play.notation import Notation, plain_words
from fleetfire_cli.play.placing import Placing
from fleetfire_cli.play.questions import Aiming, Drawing
from fleetfire_cli.play.text import harmless, text_of, wrap

LETTERS, HEXADECIMAL = Notation("classic", board_of(10)), Notation("xl", board_of(16))


def notation(game):
    return Notation(game, PRESETS[game].board)


def aiming(game, **view):
    return Aiming(
        NavalView(PRESETS[game], "host", **{"salvo": 1, "weapons": ("gun",)} | view), notation(game)
    )


def placing(game):
    return Placing(game, PRESETS[game], notation(game), confirms=True)


def drawing(*lines):
    drawn = tuple(Draw(start=start, end=end) for start, end in lines)
    return Drawing(LineView(PRESETS["line"], "host", drawn), notation("line"))


@pytest.mark.parametrize(
    "typed", ["b7", "B 7", "7b", "7 B", "(7,2)", "7, 2", " b-7. ", "b07", "\uff42\uff17"]
)
def test_cell_is_read_as_people_type_it(typed):
    assert LETTERS.parse(typed) == ["B7"]


@pytest.mark.parametrize("typed", ["axb", "A x B", "a×b", "ab", "a b", "(a,b)", "(10, 11)", "10x11"])
def test_xl_cell_is_a_row_and_a_column_from_zero(typed):
    assert HEXADECIMAL.parse(typed) == ["K12"]


def test_several_cells_share_a_line():
    assert LETTERS.parse("a1, j10 3c (4,4)") == ["A1", "J10", "C3", "D4"]
    assert HEXADECIMAL.parse("8x4, 0x0 ff (1,2)") == ["I5", "A1", "P16", "B3"]


@pytest.mark.parametrize(
    ("game", "typed", "why"),
    [
        *[("classic", typed, "off the board, which runs from A1 to J10") for typed in ("k1", "a0", "(11,1)")],
        *[("classic", typed, "is no cell") for typed in ("b", "72", "b7!", "fire", "a" + "1" * 5000)],
        *[("xl", typed, "off the board, which runs from 0x0 to FxF") for typed in ("gx4", "16x0")],
        ("xl", "dead", "is no cell"),
        ("classic", "a1 a2", "one shot this turn"),
        ("classic", "bomb a1", "has no bomb"),
        ("arsenal", "bomb a1", "costs 11"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_shot_is_explained(game, typed, why):
    with pytest.raises(RuleError, match=why):
        aiming(game).take(typed)


def test_salvo_is_gathered_over_lines_and_a_mistake_loses_none_of_it():
    salvo = aiming("xl", salvo=5)
    assert [salvo.take(line) for line in ("0x0 0x1", "0x2", "undo")] == [None] * 3
    with pytest.raises(RuleError, match="0x1 would be in this salvo twice"):
        salvo.take("5x5 0x1")
    assert salvo.take("fire") == Fire(cells=["A1", "A2"])


def test_shaped_ships_are_placed_by_corner_and_way():
    fleet = placing("xl")
    for line in ("0x0", "0xd way 3", "c0 1", "bxd", "bx6 1"):
        assert fleet.take(line) is None
    assert fleet.take("") == LAYOUTS["xl"][0].fleet


def test_ships_keep_apart_and_undo_brings_back_what_random_replaced():
    fleet = placing("streak")
    fleet.take("a4 to a1")
    for line, why in [("a3 down", "overlap Ship 1"), ("b5", "touch Ship 1"), ("c1 d2", "one row or one")]:
        with pytest.raises(RuleError, match=why):
            fleet.take(line)
    fleet.take("random")
    check_fleet(PRESETS["streak"], fleet.fleet)
    fleet.take("undo")
    assert [ship.cells for ship in fleet.fleet] == [["A1", "A2", "A3", "A4"]]


def test_line_is_typed_from_either_end_or_by_its_far_dot():
    question = drawing(("A1", "B2"))
    assert {question.take(typed) for typed in ("b2 b4", "b4 to b2", "b4")} == {Draw(start="B2", end="B4")}
    for typed, why in [("a2", "needs two dots"), ("c1 d1", "an end of the path"), ("a1 c3", "through B2")]:
        with pytest.raises(RuleError, match=why):
            question.take(typed)


@given(st.lists(st.text("abx17 0,(-") | st.text() | st.sampled_from(["undo", "fire", "bomb", "coast"])))
def test_any_line_is_taken_or_explained(lines):
    for question in (aiming("xl", salvo=3), aiming("arsenal"), placing("xl"), drawing(("A1", "B2"))):
        for line in lines:
            try:
                question.take(plain_words(line or "?"))
            except RuleError as error:
                assert str(error).endswith(".")


def test_escape_codes_from_a_server_that_lets_them_through_are_dropped():
    assert harmless("a\x1b[2J\x9b1m\x07\r\nb\u202e\u2028c") == "a[2J1m b c"


@given(st.text("ab \u6d77", min_size=1, max_size=200))
def test_wrapped_text_fits_is_whole_and_cannot_start_a_message(text):
    rows = [text_of(line) for line in wrap(harmless(text), 20)]
    assert all(get_cwidth(row) <= 20 for row in rows)
    assert "".join(rows).replace(" ", "") == text.replace(" ", "")
    assert all(row.startswith("  ") for row in rows[1:])
