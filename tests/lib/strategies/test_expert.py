from dataclasses import replace
from itertools import count
from random import Random
from statistics import fmean

import pytest

from benchmarks.strength.attack import attack
from benchmarks.strength.fleets import PLACEMENTS
from benchmarks.strength.report import wins
from benchmarks.strength.trial import Trial, play
from fleetfire.games.catalog import PRESETS
from fleetfire.strategies.budget import UNLIMITED, TimeBudget
from fleetfire.strategies.levels import opening_view
from fleetfire.strategies.naval import expert as expert_module
from fleetfire.strategies.naval import explanations
from fleetfire.strategies.naval.expert import expert
from fleetfire.strategies.naval.hard import hard
from fleetfire.strategies.naval.memo import Memo
from fleetfire.strategies.naval.view import REMEMBERED_ROUNDS
from tests.lib.games.examples import rules_with, ships
from tests.lib.strategies.views import odds_in, targets, view_after, view_of

CLASSIC = PRESETS["classic"]


def shots_against(placement, fleets, **trial):
    return play(Trial("expert", fleets, placement=placement, **trial), 0, range(fleets)).shots.mean()


def test_expert_sees_that_two_hits_with_no_room_between_them_are_two_ships():
    view = view_after(rules_with(fleet=ships(3, 4)), "A1 HIT, A2 HIT, A3 MISS")
    assert targets(expert, view) == {"B1", "B2", "C1", "C2"}


def test_expert_hunts_a_ship_of_two_with_no_shot_beside_another():
    rules = rules_with(size=6, fleet=ships(2))
    for seed in range(5):
        view, rng = view_after(rules, ""), Random(seed)
        while len(view.shots) < 10:
            (cell,) = expert(view, rng, UNLIMITED).cells
            assert not rules.board.with_sides(rules.board.mask([cell])) & view.miss_mask
            view = replace(view, shots=view.shots + view_after(rules, f"{cell} MISS").shots)


def test_expert_seeks_lone_cells_where_a_miss_is_least_likely_to_be_beside_one():
    view = view_after(rules_with(fleet=ships(1, 1), touching=False), "")
    assert targets(expert, view) == {"A1", "A10", "J1", "J10"}


def test_expert_keeps_a_ship_afloat_only_where_sinking_it_would_shrink_its_salvo():
    def fires_at_a3(salvo):
        view = view_after(
            rules_with(fleet=ships(3, 3), touching=False, salvo=salvo), "A1 HIT, A2 HIT", salvo=2
        )
        return "A3" in targets(expert, view)

    assert fires_at_a3(2)
    assert not fires_at_a3("enemy_ships")


@pytest.mark.parametrize(("game", "fleets"), [("xl", 4), ("arsenal", 40)])
def test_expert_beats_hard_with_salvoes_and_with_weapons(game, fleets):
    ours, theirs = (play(Trial(level, fleets, game), 0, range(fleets)) for level in ("expert", "hard"))
    assert wins(ours, theirs).mean() > 0.55


def test_expert_plays_as_hard_when_the_answers_contradict_each_other():
    view = view_after(CLASSIC, "A1 SUNK CARRIER, E5 HIT")
    assert targets(expert, view) == targets(hard, view)


def test_expert_leaves_hard_the_time_to_answer_when_explaining_takes_too_long(monkeypatch):
    def endless(view, evidence, budget):
        while not budget.has_run_out():
            pass
        raise explanations.Unexplained

    monkeypatch.setattr(expert_module, "odds_of", endless)
    view = view_after(CLASSIC, "A1 HIT, A2 HIT", salvo=2)
    # This clock ticks each time that it is read.
    assert expert(view, Random(1), TimeBudget(100, count().__next__)) == hard(view, Random(1), UNLIMITED)


def test_memos_change_no_shot(monkeypatch):
    def shots():
        return play(Trial("expert", 6), 0, range(6)).shots.tolist()

    first, remembered = shots(), shots()
    monkeypatch.setattr(expert_module, "_OPENINGS", Memo(0))
    monkeypatch.setattr(explanations, "_AT_LAST_HIT", Memo(0))
    assert first == remembered == shots()


# `hard` needs 51 shots against the rim, and 45 against the others.
@pytest.mark.parametrize(
    ("placement", "number", "most"), [("rim", 1, 37), ("rim", 2, 27), ("unchanged", 2, 25)]
)
def test_expert_profits_from_a_habit(placement, number, most):
    assert shots_against(placement, 10, round=number) < most


@pytest.mark.parametrize(("placement", "is_expected"), [("apart", True), ("uniform", False)])
def test_expert_learns_over_rematches_whether_ships_never_touch(placement, is_expected):
    def chance_of_apart(rng):
        view = None
        for _ in range(3):
            fleet = PLACEMENTS[placement](CLASSIC, rng)
            earlier = opening_view(CLASSIC, "host", view).earlier
            view = replace(view_of(CLASSIC, fleet, CLASSIC.board.names), earlier=earlier)
        habits = odds_in(opening_view(CLASSIC, "host", view)).habits
        return habits[len(habits) // 2 :].sum()

    assert (fmean(chance_of_apart(Random(seed)) for seed in range(10)) > 0.5) == is_expected


def test_expert_drops_a_habit_that_its_opponent_has_dropped():
    view, rng = None, Random(1)
    for placement in ["rim"] * 4 + ["inland"]:
        view = attack(
            expert, opening_view(CLASSIC, "host", view), PLACEMENTS[placement](CLASSIC, rng), rng
        ).view
    rematch = replace(opening_view(CLASSIC, "host", view), salvo=1)
    assert len(rematch.earlier) == REMEMBERED_ROUNDS
    assert odds_in(rematch).habits[[1, 6]].sum() < 0.05


def test_a_round_of_lies_teaches_nothing():
    lied_to = replace(view_after(CLASSIC, ""), earlier=(view_after(CLASSIC, "A1 SUNK CARRIER").shots,))
    assert odds_in(lied_to).berths.tolist() == odds_in(view_after(CLASSIC, "")).berths.tolist()
