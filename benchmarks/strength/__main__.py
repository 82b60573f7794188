"""Measure the naval levels' shots and decision times. Each ± is one standard error."""

import argparse
import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor

from benchmarks.strength import budget, report
from benchmarks.strength.suites import LADDERS, SUITES
from benchmarks.strength.trial import TrialResult, run


def main() -> int:
    names = [*SUITES, "budget"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.strength", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(names)} (all)")
    parser.add_argument("--fleets", type=int, help="for each trial, in place of its own number")
    parser.add_argument("--seed", type=int, default=1, help="of the fleets and the shots (1)")
    parser.add_argument("--jobs", type=int, help="processes (one for each core)")
    options = parser.parse_args()
    if not set(options.suites) <= set(names):
        parser.error(f"the suites are {', '.join(names)}")
    if any(number is not None and number < 1 for number in (options.fleets, options.jobs)):
        parser.error("--fleets and --jobs must be 1 or more")

    misses: list[str] = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for suite in options.suites or names:
            if suite == "budget":
                misses += budget.measure(options.seed)
            else:
                misses += _measure(suite, options.fleets, options.seed, pool)
    print("", *(misses or ["Every requirement is met."]), sep="\n")
    return 1 if misses else 0


def _measure(suite: str, fleets: int | None, seed: int, pool: Executor) -> Iterator[str]:
    """Prints the figures, and yields the requirements that they miss."""
    below: dict[str, TrialResult] = {}
    for trial in SUITES[suite]:
        result = run(trial._replace(fleets=fleets or trial.fleets), seed, pool)
        print(f"{report.name(trial)}: {report.figures(result)}", flush=True)
        yield from report.misses(trial, result)
        if suite in LADDERS:
            for level, theirs in below.items():
                wins = report.wins(result, theirs)
                print(f"  beats {level} in {report.mean_and_error(100 * wins)} games of 100", flush=True)
                if wins.mean() < 0.5:
                    yield f"{report.name(trial)}: weaker than {level}"
            below[trial.level] = result


if __name__ == "__main__":
    sys.exit(main())
