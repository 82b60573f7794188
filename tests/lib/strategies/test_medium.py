from random import Random

import pytest

from benchmarks.strength.trial import Trial, play
from fleetfire.strategies.budget import UNLIMITED
from fleetfire.strategies.naval.medium import medium
from tests.lib.games.examples import ANGLE, rules_with, ships
from tests.lib.strategies.views import targets, view_after


@pytest.mark.parametrize(
    ("shots", "expected"),
    [
        ("E5 HIT", "D5 E4 E6 F5"),
        ("E5 HIT, E6 HIT", "E4 E7"),
        ("E9 HIT, E10 HIT", "E8"),
        ("A1 HIT, B1 HIT, C1 MISS", "A2 B2"),
        ("E5 HIT, E6 HIT, F6 SUNK PATROL_BOAT", "D5 E4 F5"),
    ],
    ids=["one hit", "a line", "a line at the edge", "a blocked line", "a hit beside a sunk ship"],
)
def test_medium_follows_up_open_hits(shots, expected):
    assert targets(medium, view_after(rules_with(), shots)) == set(expected.split())


def test_medium_tries_the_corners_of_a_hit_when_ships_have_shapes():
    assert targets(medium, view_after(rules_with(fleet=ships(ANGLE)), "A1 HIT")) == {"A2", "B1", "B2"}


def test_medium_hunts_at_random_once_its_hits_have_sunk():
    assert len(targets(medium, view_after(rules_with(), "E5 HIT, E6 SUNK PATROL_BOAT"))) > 40


def test_medium_fills_a_salvo_with_line_ends_then_neighbours_then_anything():
    end, *beside, anywhere = medium(view_after(rules_with(), "A1 HIT, A2 HIT", 4), Random(1), UNLIMITED).cells
    assert (end, sorted(beside)) == ("A3", ["B1", "B2"])
    assert anywhere not in ("A1", "A2", "A3", "B1", "B2")


def test_medium_beats_easy_where_each_sinking_costs_it_a_shot_a_turn():
    ours, theirs = (play(Trial(level, 12, "xl"), 0, range(12)) for level in ("medium", "easy"))
    assert ours.turns.mean() < 0.95 * theirs.turns.mean()
