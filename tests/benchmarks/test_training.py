import runpy
import sys

import numpy as np
import pytest

from benchmarks.training.__main__ import main
from benchmarks.training.games import CHART, COVER, Games
from benchmarks.training.luck import Luck
from benchmarks.training.play import features_in, play
from fleetfire.games.catalog import PRESETS
from fleetfire.games.naval.fleet import fleet_from_masks
from fleetfire.strategies.naval.aim import worth
from fleetfire.strategies.naval.aim_weights import WEIGHTS as SHIPPED
from fleetfire.strategies.naval.density import mask_of
from tests.lib.strategies.conftest import no_habits  # noqa: F401
from tests.lib.strategies.views import odds_in, view_of

WEIGHTS = np.array([list(row.values()) for row in SHIPPED.values()])


def test_seed_decides_the_weights_and_they_fit_the_file_that_expert_reads(tmp_path, monkeypatch):
    def trained(seed):
        output = tmp_path / "weights.py"
        options = f"train --rounds 7 --games 10 --seed {seed} --output".split()
        monkeypatch.setattr(sys, "argv", [*options, str(output)])
        main()
        return runpy.run_path(output)["WEIGHTS"]

    first = trained(1)
    assert first == trained(1) != trained(2)
    assert [(stage, *row) for stage, row in first.items()] == [
        (stage, *row) for stage, row in SHIPPED.items()
    ]


@pytest.mark.usefixtures("no_habits")
def test_trainer_sees_the_odds_and_the_worth_that_expert_sees():
    rules, games = PRESETS["classic"], Games(1, np.random.default_rng(1))
    ships = games.fleets[0]
    # Two hits on the longest ship, one on the next, and some water.
    cells = [*ships[4].nonzero()[0][:2], ships[3].argmax(), *(~ships.any(axis=0)).nonzero()[0][::9]]
    for cell in cells:
        games.fire(np.array([cell]))
    fleet = fleet_from_masks(rules, [mask_of(ship) for ship in ships[::-1]])
    real = odds_in(view_of(rules, fleet, [rules.board.names[cell] for cell in cells]))
    untouched = real.berths * (real.explanations.unstruck == CHART.lengths)
    odds = games.odds()
    assert odds.untouched[0] == pytest.approx(untouched, abs=1e-6)
    assert odds.struck[0] == pytest.approx(
        COVER.by_cell(real.berths - untouched) * ~games.open_hits[0], abs=1e-5
    )
    scores = worth(CHART, True, untouched=untouched, struck=odds.struck[0], sinking=odds.sinking[0])
    weights = list(SHIPPED["following up, short target, several more"].values())
    assert weights @ features_in(odds, 0)[0] == pytest.approx(scores, abs=1e-4)


def test_taking_out_luck_keeps_the_mean_and_most_of_the_noise_goes():
    rng, luck = np.random.default_rng(1), Luck()
    shots = play(1000 * WEIGHTS, 1000, rng)
    for _ in range(12):
        luck.judge(shots)
    lengths = luck.judge(play(1000 * WEIGHTS, 400, rng))[1]
    # Left as they are, lengths vary by 9 shots. The bound on the mean is over four standard errors.
    assert lengths.std() < 4
    assert lengths.mean() == pytest.approx(43.8, abs=0.9)
