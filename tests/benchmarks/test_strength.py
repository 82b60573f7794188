import numpy as np

from benchmarks.strength.report import misses, wins
from benchmarks.strength.trial import Trial, TrialResult, play


def result(turns, afloat):
    return TrialResult(np.array(turns), np.array(turns), np.array(afloat), np.array([0.002]))


def test_a_fleet_meets_the_same_shots_in_any_batch():
    trial = Trial("hard", 4, "streak")
    whole, part = play(trial, 1, range(4)), play(trial, 1, range(2, 4))
    assert whole.shots[2:].tolist() == part.shots.tolist()
    # Each of the 20 hits earns another shot, but for the last.
    assert (whole.shots - whole.turns).tolist() == [19] * 4


def test_the_quicker_attack_wins_unless_it_ran_out_of_ammunition():
    ours, theirs = result([10, 30, 20, 10], [0, 0, 0, 1]), result([20] * 5, [0] * 5)
    assert wins(ours, theirs).tolist() == [1, 0, 0.5, 0]


def test_a_figure_outside_its_bounds_is_reported():
    measured = result([45, 46], [0, 0])
    assert not list(misses(Trial("hard", 2, shots=(45, 46), p99_ms=3), measured))
    assert len(list(misses(Trial("hard", 2, shots=(0, 45), p99_ms=1), measured))) == 2
