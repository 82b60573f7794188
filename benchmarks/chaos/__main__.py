"""Play games while their servers are killed, and check that nothing is lost."""

import argparse
import gc
import math
import os
import sys

from benchmarks.chaos.evidence import Blow
from benchmarks.chaos.faults import CALM, FULL_SCHEDULE, Fault
from benchmarks.chaos.report import judge
from benchmarks.chaos.run import Plan, run
from devtools.process import scratch_directory

# Games still end while a frozen gateway holds up the opening of new ones.
_SPARE_TABLES = 1.25


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos", description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="games to keep under way (200)")
    parser.add_argument("--seed", type=int, default=1, help="orders the faults, and picks the rooms (1)")
    parser.add_argument("--only", nargs="+", metavar="WORD", help="such as rooms, SIGTERM or ai:SIGKILL")
    options = parser.parse_args()
    faults = [fault for fault in FULL_SCHEDULE if not options.only or _names(fault) & set(options.only)]
    if not faults:
        parser.error(f"--only takes: {', '.join(sorted(set().union(*map(_names, FULL_SCHEDULE))))}")
    if options.games < 1:
        parser.error("--games must be 1 or more")

    directory = scratch_directory()
    print(f"Logs are in {directory}", file=sys.stderr)
    # A full collection would walk every recorded frame, and all the players would stand still meanwhile.
    gc.set_threshold(700, 10, 1_000_000)
    load_before = os.getloadavg()[0]
    plan = Plan(math.ceil(options.games * _SPARE_TABLES), [CALM, *faults], options.seed)
    evidence = run(plan, directory, _show_progress)
    print(
        f"Seed {options.seed}, {os.cpu_count()} cores. Load average: {load_before:.1f} over the minute "
        f"before, {os.getloadavg()[1]:.1f} over the last five minutes."
    )
    report = judge(evidence, least_games=options.games)
    print(*report.lines, "", *(report.misses or ["Every requirement is met."]), sep="\n")
    return 1 if report.misses else 0


def _names(fault: Fault) -> set[str]:
    return {fault.target, fault.signal, f"{fault.target}:{fault.signal}"}


def _show_progress(blow: Blow) -> None:
    print(f"{blow.signal} to {blow.target}: over in {blow.until - blow.at:.1f} s", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
