"""Policy iteration: play by the weights, fit them to the shots that each choice saved, and play again."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.training.games import Array
from benchmarks.training.luck import Luck
from benchmarks.training.play import play
from benchmarks.training.regression import Regression
from fleetfire.strategies.naval.aim import STAGES
from fleetfire.strategies.naval.features import Features

# A cell that seems worse by this many shots is tried e times less often. It falls from round to round.
_FIRST_DARING, _LAST_DARING = 0.05, 0.007
# Until then, `Luck` knows too little for its verdicts to be of use.
_ROUNDS_OF_WATCHING = 6
_MEMORY, _RIDGE = 0.9, 2


class Round(NamedTuple):
    weights: Array
    """By stage and feature, after the round."""
    shots: Array
    """Each game's length, luck aside. It includes the cost of trying worse cells."""


def train(seed: int, rounds: int, games: int) -> Iterator[Round]:
    """Starts from firing at the likeliest cell."""
    rng, luck = np.random.default_rng(seed), Luck()
    likeliest = [float(name in ("struck", "target", "others")) for name in Features._fields]
    # A follow-up has the better odds, and so more to lose by a poor choice.
    start = np.outer([2 if stage.startswith("following") else 1 for stage in STAGES], likeliest)
    savings = Regression(start, _RIDGE)
    for number, daring in enumerate(np.geomspace(_FIRST_DARING, _LAST_DARING, rounds)):
        shots = play(savings.coefficients / daring, games, rng)
        saved, lengths = luck.judge(shots)
        if number >= _ROUNDS_OF_WATCHING:
            errors = saved - savings.predict(shots.stage, shots.departure)
            savings.correct(shots.stage, shots.departure, errors, _MEMORY)
        yield Round(savings.coefficients, lengths)
