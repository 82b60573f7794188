from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given

from fleetfire.games.naval.placement import random_fleet
from fleetfire.strategies.naval import explanations
from fleetfire.strategies.naval.berth_chart import chart_of
from fleetfire.strategies.naval.explanations import Unexplained
from fleetfire.strategies.naval.memo import Memo
from tests.lib.games.examples import playable_rules, rngs, rules_with, seeded, ships
from tests.lib.strategies.views import answers, odds_in, view_after, view_of


@pytest.mark.parametrize("announce", ["ship", "sunk", "hit"])
@pytest.mark.parametrize("fleet", [ships(2, 2), ships(3, ["**", "*."])], ids=["twins", "shaped"])
def test_odds_equal_a_plain_count_of_ships_that_share_no_hit(no_habits, fleet, announce):
    rules = rules_with(size=5, fleet=fleet, announce=announce)
    chart, board = chart_of(rules), rules.board
    options = [np.flatnonzero(chart.kinds == chart.shapes.index(ship.shape)) for ship in rules.fleet]
    for seed in range(8):
        rng = Random(seed)
        view = view_of(rules, random_fleet(rules, rng), rng.sample(board.names, 4 + 2 * seed))
        cells, counted = [shot.cell for shot in view.shots], Counter()
        for berths in product(
            *([b for b in some if not chart.masks[b] & view.miss_mask] for some in options)
        ):
            one, another = masks = [chart.masks[berth] for berth in berths]
            if (one ^ another) & view.hit_mask == view.hit_mask and answers(
                rules, masks, cells
            ) == view.shots:
                counted.update(berths)
        expected = [2 * counted[berth] / counted.total() for berth in range(len(chart.masks))]
        assert odds_in(view).berths.tolist() == pytest.approx(expected)


@seeded(60)
@given(rules=playable_rules(), rng=rngs)
def test_every_hit_has_one_owner_and_the_true_fleet_is_never_ruled_out(rules, rng):
    fleet, board = random_fleet(rules, rng), rules.board
    view = view_of(rules, fleet, rng.sample(board.names, rng.randrange(board.area // 2)))
    odds = odds_in(view)
    on_cells = odds.chart.cover.by_cell(odds.berths)
    assert [on_cells[board.index(shot.cell)] for shot in view.shots] == pytest.approx(
        [int(shot.outcome != "MISS") for shot in view.shots]
    )
    if odds.explanations.is_whole:
        possible = {mask for mask, chance in zip(odds.chart.masks, odds.berths, strict=True) if chance}
        assert {board.mask(placed.cells) for placed in fleet} <= possible


def test_ships_that_may_not_touch_keep_clear_of_a_hit():
    rules = rules_with(touching=False)
    odds = odds_in(view_after(rules, "E5 HIT"))
    assert odds.chart.cover.by_cell(odds.berths)[rules.board.index("D4")] == 0


def test_an_explanation_that_was_left_out_returns_when_misses_refute_the_others(monkeypatch):
    monkeypatch.setattr(explanations, "MAX_EXPLANATIONS", 1)
    monkeypatch.setattr(explanations, "_AT_LAST_HIT", Memo(10_000))
    rules = rules_with(fleet=ships(2, 4))
    odds_in(view_after(rules, "E5 HIT"))
    odds = odds_in(view_after(rules, "E5 HIT, E4 MISS, D5 MISS, F5 MISS, E7 MISS"))
    assert odds.chart.cover.by_cell(odds.berths)[rules.board.index("E6")] >= 1


@pytest.mark.parametrize("shots", ["A1 SUNK CARRIER", "A1 HIT, A2 MISS, B1 MISS"])
def test_answers_that_no_fleet_gives_are_unexplained(shots):
    with pytest.raises(Unexplained):
        odds_in(view_after(rules_with(), shots))


def test_memo_forgets_what_was_used_longest_ago():
    memo = Memo(5)
    memo.keep("old", 1, size=2)
    memo.keep("idle", 2, size=2)
    memo.get("old")
    memo.keep("new", 3, size=2)
    assert [memo.get(key) for key in ("old", "idle", "new")] == [1, None, 3]
