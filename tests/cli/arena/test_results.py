import csv
import json
import re

import pytest

from fleetfire_cli.arena.entrants import ArenaEntrant
from fleetfire_cli.arena.game import GameResult
from fleetfire_cli.arena.reports import as_csv, as_json
from fleetfire_cli.arena.standings import Standings, mean, share
from fleetfire_cli.arena.tournament import ArenaTournament, rules_for
from tests.cli.bots.running import ROOT


def results_of(name):
    """It wins, draws, forfeits and wins."""
    tournament = ArenaTournament(
        "xl",
        rules_for("xl", []),
        [ArenaEntrant(name, "easy"), ArenaEntrant("b", "easy")],
        4,
        1,
        5,
        False,
        False,
    )
    outcomes = [
        GameResult("host", {"host": 40, "guest": 90}),
        GameResult(None),
        GameResult("guest", forfeit=("host", "It raised.")),
        GameResult("guest", {"guest": 50, "host": 70}),
    ]
    standings = Standings(tournament)
    for fixture, outcome in zip(tournament.fixtures(), outcomes, strict=True):
        standings.add(fixture, outcome)
    return standings.results()


@pytest.mark.parametrize(
    ("wins", "games", "low", "high"), [(50, 100, 0.4038, 0.5962), (0, 20, 0, 0.1611), (20, 20, 0.8389, 1)]
)
def test_win_rate_has_wilson_s_interval(wins, games, low, high):
    assert share(wins, games) == (wins / games, low, high)


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (4, 3.182), (6, 2.571), (10, 2.262), (100, 1.984)])
def test_mean_has_student_s_interval(count, t):
    values = [400, 420] * (count // 2)
    value, low, high = mean(count, sum(values), sum(v * v for v in values))
    assert (value, value - low) == (410, pytest.approx(high - value))
    assert high - value == pytest.approx(t * 10 / (count - 1) ** 0.5, rel=0.005)


def test_too_few_values_give_no_figure():
    assert (mean(0, 0, 0), mean(1, 7, 49)) == ((None, None, None), (7, None, None))


def test_games_add_up_under_the_names_that_the_manual_gives():
    results = json.loads(as_json(results_of("a")))
    figures = "bot", "wins", "draws", "losses", "forfeits", "winRate", "fleetsSunk", "meanShots"
    assert [[row[figure] for figure in figures] for row in results["standings"]] == [
        ["a", 2, 1, 1, 1, 0.625, 2, 45],
        ["b", 1, 1, 2, 0, 0.375, 2, 80],
    ]
    assert results["forfeits"] == [{"bot": "a", "reason": "It raised.", "games": [3]}]
    manual = (ROOT / "docs/guides/arena.md").read_text()
    assert {*results, *results["pairs"][0]} <= set(re.findall(r"`(\w+)`", manual))


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\uff1d1", "007", "1/2", "TRUE", "May 4"])
def test_name_that_a_spreadsheet_would_work_out_is_marked_as_text(name):
    assert (
        next(csv.DictReader(as_csv(results_of(name)).encode().decode("utf-8-sig").splitlines()))["bot"]
        == f"'{name}"
    )


@pytest.mark.parametrize("name", ["Zoë", 'a,"b"', "a;=1+1", "Mayhem"])
def test_any_other_name_is_quoted_and_kept(name):
    lines = as_csv(results_of(name)).encode().decode("utf-8-sig").splitlines()
    assert (next(csv.DictReader(lines))["bot"], lines[1][0]) == (name, '"')
