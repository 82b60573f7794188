from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import count
from random import Random

import pytest

from fleetfire.games.board import board_of
from fleetfire.games.catalog import resolve_rules
from fleetfire.games.line.path import Path, legal_strokes
from fleetfire.games.line.referee import stroke_of
from fleetfire.games.moves import Draw
from fleetfire.games.seats import SEATS
from fleetfire.protocol.http import LEVELS
from fleetfire.strategies.budget import UNLIMITED, TimeBudget
from fleetfire.strategies.levels import opening_view, strategy_for
from fleetfire.strategies.line import expert, hard, search
from fleetfire.strategies.line.opening_book import best_traps, winning_strokes
from fleetfire.strategies.line.solver import Solver
from fleetfire.strategies.line.view import LineView
from tests.lib.games.table import Table
from tests.thorough import THOROUGH

pytestmark = pytest.mark.slow


def rules_of(size):
    return resolve_rules("line", {"size": size})


@pytest.fixture(scope="module")
def mover_wins():
    """The plainest solver, which shares only the moves with the one under test."""

    @cache
    def solve(size, path):
        strokes = sorted(legal_strokes(board_of(size), path), key=lambda stroke: -stroke.dots.bit_count())
        return not strokes or any(not solve(size, path.after(stroke)) for stroke in strokes)

    return solve


def then(view, move):
    return LineView(view.rules, view.seat, (*view.lines, move))


def choice(level, view, seed=0, budget=UNLIMITED):
    return strategy_for(level, view.rules)(view, Random(seed), budget)


def winner(size, levels, rng, new_budget=lambda: UNLIMITED):
    """The referee raises on any move that is not legal."""
    table = Table(rules_of(size))
    view = opening_view(table.rules, "host")
    while not table.verdict:
        (seat,) = table.awaited.seats
        move = strategy_for(levels[SEATS.index(seat)], table.rules)(view, rng, new_budget())
        view = view.after(table.play(seat, move), table.awaited)
    return table.verdict.winner


def test_view_shows_the_path_and_what_may_be_drawn():
    lines = Draw(start="A1", end="C3"), Draw(start="C3", end="A3")
    view = LineView(rules_of(3), "host", lines)
    assert (view.ends, view.unused) == (["A1", "A3"], ["A2", "B1", "C1", "C2"])
    assert [f"{move.start}-{move.end}" for move in view.legal] == ["A1-A2", "A1-B1", "A1-C1", "A3-A2"]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("size", [3, 4, 5, 6])
@pytest.mark.parametrize("ticks", [0, 3])
def test_level_plays_any_board_legally_whenever_its_time_runs_out(level, size, ticks):
    # This clock ticks each time that it is read.
    assert winner(size, (level, level), Random(1), lambda: TimeBudget(ticks, count().__next__)) in SEATS


def test_easy_chooses_among_all_legal_lines():
    view = LineView(rules_of(4), "host", (Draw(start="B2", end="B3"),))
    assert {choice("easy", view, seed) for seed in range(200)} == set(view.legal)


def test_medium_sees_its_own_line_and_the_reply():
    seen = Counter()
    for seed in range(80):
        view = opening_view(rules_of(4), "host")
        while options := [then(view, move) for move in view.legal]:
            chosen = then(view, choice("medium", view, seed))
            alive = [after for after in options if after.legal]
            forcing = [after for after in alive if not any(then(after, move).legal for move in after.legal)]
            assert chosen in (forcing or alive or options)
            seen.update(forced=0 < len(forcing) < len(alive), dodged=0 < len(alive) < len(options))
            view = Random(seed).choice(options)
    assert min(seen["forced"], seen["dodged"]) > 10


def test_book_has_exactly_the_winning_first_and_second_lines(mover_wins):
    for path in [Path(), *(Path().after(stroke) for stroke in legal_strokes(board_of(4), Path()))]:
        winners = {
            stroke for stroke in legal_strokes(board_of(4), path) if not mover_wins(4, path.after(stroke))
        }
        assert set(winning_strokes(rules_of(4), path)) == winners


@pytest.mark.parametrize("level", ["hard", "expert"])
def test_level_keeps_every_won_position_on_3x3(mover_wins, level):
    views, seen = [opening_view(rules_of(3), "host")], set()
    while views:
        view = views.pop()
        if view.path not in seen and view.legal:
            seen.add(view.path)
            views += [then(view, move) for move in view.legal]
            assert mover_wins(3, then(view, choice(level, view)).path) != mover_wins(3, view.path)


@pytest.mark.parametrize("level", ["hard", "expert"])
def test_level_keeps_won_positions_on_4x4_within_its_steps(mover_wins, level):
    """Those just out of the book are the hardest. The thorough run tries them all."""
    opening = opening_view(rules_of(4), "host")
    views = [then(then(opening, a), b) for a in opening.legal for b in then(opening, a).legal]
    for seed, view in enumerate(views if THOROUGH else Random(1).sample(views, 60)):
        while view.legal:
            after = then(view, choice(level, view, seed))
            assert mover_wins(4, after.path) != mover_wins(4, view.path)
            view = then(after, choice("easy", after, seed)) if after.legal else after


def slips(mover_wins, view):
    """Of the replies that look best two moves deep, the share that lose."""
    options = [then(view, move) for move in view.legal]
    alive = [after for after in options if after.legal]
    forcing = [after for after in alive if not any(then(after, move).legal for move in after.legal)]
    replies = forcing or alive or options
    return Fraction(sum(mover_wins(4, reply.path) for reply in replies), len(replies) or 1)


def test_book_has_exactly_the_best_traps_against_each_winning_first_line(mover_wins):
    opening = opening_view(rules_of(4), "host")
    for view in [then(opening, move) for move in opening.legal]:
        traps = {view.draw(stroke) for stroke in best_traps(view.rules, view.path)}
        chances = (
            {} if mover_wins(4, view.path) else {m: slips(mover_wins, then(view, m)) for m in view.legal}
        )
        assert traps == {move for move, chance in chances.items() if chance == max(chances.values())}


def test_expert_sets_the_best_trap_in_a_lost_position(mover_wins):
    """It has lost from the start, and `hard` falls for nothing."""
    real_choices = 0
    for seed in range(400 if THOROUGH else 20):
        view = opening_view(rules_of(4), "host")
        while (view := then(view, choice("hard", view, seed))).legal:
            chances = {move: slips(mover_wins, then(view, move)) for move in view.legal}
            move = choice("expert", view, seed)
            assert chances[move] == max(chances.values())
            real_choices += len(set(chances.values())) > 1
            if not (view := then(view, move)).legal:
                break
    assert real_choices > 30


@pytest.mark.parametrize("level", ["hard", "expert"])
def test_level_stops_before_its_time_runs_out(monkeypatch, level):
    solver = Solver(board_of(6))
    monkeypatch.setattr(search, "Solver", lambda size: solver)
    # This clock counts steps, and is read at least every 500.
    choice(level, opening_view(rules_of(6), "host"), budget=TimeBudget(4000, lambda: solver.steps))
    assert 3000 < solver.steps < 4000


@pytest.mark.parametrize(("level", "most"), [("hard", hard.MAX_STEPS), ("expert", expert.MAX_STEPS)])
def test_level_takes_a_bounded_number_of_steps_on_the_largest_board(monkeypatch, level, most):
    solver = Solver(board_of(6))
    monkeypatch.setattr(search, "Solver", lambda size: solver)
    view = opening_view(rules_of(6), "host")
    assert stroke_of(view.rules, *dict(choice(level, view)).values()) in view.strokes
    assert most / 2 < solver.steps <= most


@pytest.mark.parametrize(
    ("size", "strong", "weak", "games", "least"),
    [(4, "medium", "easy", 200, 125), (5, "hard", "medium", 8, 7)],
)
def test_each_level_beats_the_last(size, strong, weak, games, least):
    rng = Random(1)
    sides = [("host", (strong, weak)), ("guest", (weak, strong))] * (games // 2)
    assert sum(winner(size, levels, rng) == seat for seat, levels in sides) >= least
