"""Measure Fleetfire at size, and print each figure beside its target."""

import argparse
import os
import sys

from benchmarks.scale.scenarios import SCENARIOS, Size


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SCENARIO", help=f"{', '.join(SCENARIOS)} (all)")
    parser.add_argument("--size", type=float, default=1, help="share of each scenario's rooms (1)")
    parser.add_argument("--time", type=float, default=1, help="share of its measured time (1)")
    options = parser.parse_args()
    if not set(options.names) <= set(SCENARIOS):
        parser.error(f"the scenarios are: {', '.join(SCENARIOS)}")
    if not (0 < options.size <= 1 and 0.01 <= options.time <= 10):
        parser.error("--size must be above 0 and at most 1, and --time from 0.01 to 10")

    size = Size(options.size, options.time)
    print(f"{os.cpu_count()} cores. Load average over the minute before: {os.getloadavg()[0]:.1f}")
    if size != Size():
        print(f"At {size.of_rooms:g} of the rooms and {size.of_time:g} of the time. Targets are for 1 and 1.")
    missed = []
    for name in options.names or SCENARIOS:
        figures = list(SCENARIOS[name](size))
        print(f"\n{name}: {SCENARIOS[name].__doc__}", *figures, sep="\n", flush=True)
        missed += [f"{name}: {figure.name}" for figure in figures if not figure.met]
    print("", *(["Missed:", *missed] if missed else ["Every target is met."]), sep="\n")
    return 1 if missed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
