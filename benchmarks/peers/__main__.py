"""Play one workload on Fleetfire and on its peers, turn about, and compare what a shot costs. Linux only."""

import argparse
import shutil
import sys
from collections.abc import Callable

import uvloop

from benchmarks.peers import node_legs, report
from benchmarks.peers.leg import Unsound
from benchmarks.peers.run import LEGS, Plan, run
from devtools.process import scratch_directory
from fleetfire_cli.process import raise_open_file_limit


def _between(kind: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := kind(text)) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most}")
        return value

    return number


def _legs(text: str) -> list[str]:
    names = list(dict.fromkeys(text.lower().replace(",", " ").split()))
    if not names or set(names) - set(LEGS):
        raise argparse.ArgumentTypeError(f"choose from {', '.join(LEGS)}")
    return names


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.peers",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--legs", type=_legs, default=",".join(LEGS), help="which to run, separated by commas")
    add("--rooms", type=_between(int, 1, 5000), default=200, help="rooms that play at once")
    add("--repeats", type=_between(int, 1, 100), default=5, help="measured turns of each leg")
    add("--seconds", type=_between(float, 0.1, 300), default=8, help="the length of a turn")
    add("--warm-up", type=_between(float, 0.1, 300), default=10, help="seconds of play before the first turn")
    add("--memory-rooms", type=_between(int, 0, 5000), default=1000, help="rooms to weigh; 0 skips that")
    add("--json", action="store_true", help="print JSON in place of the table")
    return parser


def main() -> None:
    flags = _parser().parse_args()
    plan = Plan(flags.legs, flags.rooms, flags.repeats, flags.seconds, flags.warm_up, flags.memory_rooms)
    # The servers and players inherit it.
    raise_open_file_limit()
    directory = scratch_directory()
    try:
        if set(plan.legs) & set(node_legs.LEGS):
            node_legs.install_packages()
        results = uvloop.run(run(plan, directory, lambda line: print(line, file=sys.stderr)))
    except (Unsound, TimeoutError) as error:
        sys.exit(f"{str(error) or 'A leg ran out of time.'} The servers' logs are in {directory}.")
    except KeyboardInterrupt:
        sys.exit(130)
    shutil.rmtree(directory)
    (report.print_json if flags.json else report.print_table)(plan, results)


if __name__ == "__main__":
    main()
