import pytest

from fleetfire.games.errors import Malformed
from fleetfire.protocol.room_code import parse_room_code


@pytest.mark.parametrize("typed", ["ABC234", "abc234", " aBc234\n", "\u00a0ABC234"])
def test_code_is_trimmed_and_upper_cased(typed):
    assert parse_room_code(typed) == "ABC234"


@pytest.mark.parametrize(
    "typed",
    ["", "ABC23", "ABC2345", "ABC230", "ABC231", "ABCO23", "ABCI23", "ABC.*>", "ABC2ß", "ABC23\u017f"],
)
def test_anything_else_is_refused(typed):
    with pytest.raises(Malformed, match="6 letters and digits"):
        parse_room_code(typed)
