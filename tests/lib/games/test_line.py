from functools import cache

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fleetfire.games.board import board_of
from fleetfire.games.catalog import resolve_rules
from fleetfire.games.errors import Illegal, Malformed, RuleError
from fleetfire.games.line.path import Path, legal_strokes
from fleetfire.games.line.referee import LinePosition
from fleetfire.games.moves import Draw, Fire, Ready, Reveal
from fleetfire.games.seats import SEATS, other
from tests.lib.games.examples import SALT, rngs, seeded
from tests.lib.games.plain_line import extended, legal_lines, pairs
from tests.lib.games.plain_model import name
from tests.lib.games.table import Table


def line(text):
    start, end = text.split("-")
    return Draw(start=start, end=end)


def table_after(lines, size=4):
    table = Table(resolve_rules("line", {"size": size}))
    for text in lines.split():
        table.play(table.awaited.seats[0], line(text))
    return table


def successors(size, path):
    return [path.after(stroke) for stroke in legal_strokes(board_of(size), path)]


@pytest.mark.parametrize(("size", "counts"), [(3, [28, 264, 1760, 8096]), (4, [76, 1128, 13368, 125440])])
def test_move_sequences_are_as_many_as_known(size, counts):
    paths = [Path()]
    for count in counts:
        paths = [after for path in paths for after in successors(size, path)]
        assert len(paths) == count


@pytest.mark.slow
@pytest.mark.parametrize(("size", "games", "winning_openings"), [(3, 95_552, 8), (4, 7_825_654_560, 24)])
def test_complete_games_and_winning_openings_are_as_many_as_known(size, games, winning_openings):
    @cache
    def solve(path):
        """How many games go on from here, and whether the mover wins."""
        solved = [solve(after) for after in successors(size, path)]
        return (sum(n for n, _ in solved), not all(wins for _, wins in solved)) if solved else (1, True)

    assert solve(Path())[0] == games
    assert sum(not solve(path)[1] for path in successors(size, Path())) == winning_openings


@seeded(40)
@given(st.integers(3, 6), st.sampled_from(SEATS), rngs)
def test_referee_agrees_with_a_plain_model_on_every_line_and_on_the_winner(size, mover, rng):
    table, points = Table(resolve_rules("line", {"size": size}), mover), []

    def accepts(start, end):
        move = Draw(start=name(*start), end=name(*end))
        try:
            table.referee.check(move)
            table.referee.play(table.position, mover, move, table.rng)
        except RuleError:
            return False
        return True

    while legal := legal_lines(size, points):
        open_ends = sorted({name(*start) for start, _ in legal}) if points else None
        assert (table.awaited.action, table.awaited.seats, table.awaited.cells) == (
            "DRAW",
            [mover],
            open_ends,
        )
        start, end = rng.choice(legal)
        tried = [pair for pair in pairs(size) if pair[0] in (start, *points[:1], *points[-2:])]
        assert [pair for pair in tried if accepts(*pair)] == [pair for pair in tried if pair in legal]
        table.play(mover, Draw(start=name(*start), end=name(*end)))
        assert msgspec.json.decode(msgspec.json.encode(table.position), type=LinePosition) == table.position
        points, mover = extended(points, start, end), other(mover)
    assert table.verdict == (mover, "last_line")


@pytest.mark.parametrize(
    ("before", "seat", "move", "error", "reason"),
    [
        ("", "guest", line("A1-A2"), Illegal, "not your turn"),
        ("", "host", line("A1-A1"), Malformed, "joins two dots"),
        ("", "host", line("A1-B3"), Malformed, "a row, a column or a diagonal"),
        ("", "host", line("A1-A5"), Malformed, "off the board"),
        ("", "host", Fire(cells=["A1"]), Malformed, "another game"),
        ("", "host", Ready(), Malformed, "another game"),
        ("", "host", Reveal(salt=SALT, fleet=[]), Malformed, "another game"),
        ("A1-A3", "guest", line("A2-B2"), Illegal, "an end of the path: A1 or A3"),
        ("B1-B3 B3-A2", "host", line("A2-C2"), Illegal, "already runs through B2"),
        ("A1-B2 B2-A2", "host", line("A2-B1"), Illegal, "would cross the path"),
    ],
)
def test_wrong_move_is_refused_with_the_reason(before, seat, move, error, reason):
    with pytest.raises(error, match=reason):
        table_after(before).play(seat, move)


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [({"size": 2}, "size: .* 3"), ({"size": 7}, "size: .* 6"), ({"salvo": 2}, "Unknown field 'salvo'")],
)
def test_absurd_rules_are_refused_with_their_cause(overrides, cause):
    with pytest.raises(Malformed, match=cause):
        resolve_rules("line", overrides)


def test_a_board_in_use_stays_the_same_object_however_many_others_are_asked_for():
    board = board_of(4)
    for island in board_of(26).names:
        board_of(26, islands=(island,))
    assert board_of(4) is board
