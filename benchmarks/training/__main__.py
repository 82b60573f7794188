"""Fit the weights with which `expert` aims, and write them over the ones that it has."""

import argparse
from pathlib import Path

from benchmarks.strength.report import mean_and_error
from benchmarks.training.fit import train
from fleetfire.strategies.naval import aim_weights
from fleetfire.strategies.naval.aim import STAGES
from fleetfire.strategies.naval.features import Features

_WEIGHTS_FILE = Path(aim_weights.__file__)
_HEADING = '"""Written by `make train`. Only the ratios within a stage matter."""'


def module_text(weights: list[list[float]]) -> str:
    """Python and not a data file, since the strategies read no files."""
    lines = [_HEADING, "", "WEIGHTS = {"]
    for stage, row in zip(STAGES, weights, strict=True):
        entries = (f'        "{name}": {weight},' for name, weight in zip(Features._fields, row, strict=True))
        lines += [f'    "{stage}": {{', *entries, "    },"]
    return "\n".join([*lines, "}", ""])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.training", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the fleets and the shots (1)")
    parser.add_argument("--rounds", type=int, default=80, help="of playing and fitting (80)")
    parser.add_argument("--games", type=int, default=3000, help="in each round (3000)")
    parser.add_argument("--output", type=Path, default=_WEIGHTS_FILE, help="the file to write (expert's own)")
    options = parser.parse_args()
    if min(options.rounds, options.games) < 1 or options.seed < 0:
        parser.error("--rounds and --games must be 1 or more, and --seed 0 or more")
    if options.output.is_dir() or not options.output.parent.is_dir():
        parser.error("--output must name a file in a folder that exists")

    for number, result in enumerate(train(options.seed, options.rounds, options.games), start=1):
        print(f"Round {number} of {options.rounds}: {mean_and_error(result.shots)} shots", flush=True)
    options.output.write_text(module_text(result.weights.round(3).tolist()))
    print(f"Wrote {options.output}")


if __name__ == "__main__":
    main()
