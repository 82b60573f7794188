"""A trial's figures in words, and the requirements that they miss."""

from collections.abc import Iterator

import numpy as np

from benchmarks.strength.trial import Numbers, Trial, TrialResult


def name(trial: Trial) -> str:
    return f"{trial.game}, {trial.level}, {trial.placement} fleets, round {trial.round}"


def figures(result: TrialResult) -> str:
    return (
        f"{len(result.shots):,} fleets, {mean_and_error(result.shots)} shots, "
        f"{mean_and_error(result.turns)} turns, {(result.afloat == 0).mean():.1%} sunk; a decision takes "
        f"{1000 * result.seconds.mean():.2f} ms, and {_p99_ms(result):.2f} ms at p99"
    )


def misses(trial: Trial, result: TrialResult) -> Iterator[str]:
    least, most = trial.shots
    if not least <= (shots := result.shots.mean()) <= most:
        yield f"{name(trial)}: {shots:.2f} shots, which is not from {least} to {most}"
    if _p99_ms(result) > trial.p99_ms:
        yield f"{name(trial)}: over {trial.p99_ms} ms at p99"


def wins(ours: TrialResult, theirs: TrialResult) -> Numbers:
    """Each attack against the other level's on the next fleet. With equal turns, the first move decides."""
    games = np.arange(min(len(ours.turns), len(theirs.turns)))
    rivals = np.roll(games, -1)
    is_race = (ours.afloat[games] == 0) & (theirs.afloat[rivals] == 0)
    lead = np.where(
        is_race, theirs.turns[rivals] - ours.turns[games], theirs.afloat[rivals] - ours.afloat[games]
    )
    return np.where(lead == 0, 0.5, lead > 0)


def mean_and_error(values: Numbers) -> str:
    return f"{values.mean():.2f} ± {values.std() / len(values) ** 0.5:.2f}"


def _p99_ms(result: TrialResult) -> float:
    return 1000 * float(np.percentile(result.seconds, 99))
