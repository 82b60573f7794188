"""Play games while their servers are killed, cut off and starved, and check that nothing is lost."""

import argparse
import gc
import math
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from msgspec import json

from benchmarks.chaos.evidence import Injection
from benchmarks.chaos.report import judge
from benchmarks.chaos.run import Plan, run
from benchmarks.chaos.schedule import NO_FAULT, ROUND, SIGNALS, Fault, Kind
from benchmarks.chaos.tally import Tally, tally
from devtools.process import scratch_directory
from fleetfire.protocol.tournaments import MAX_ENTRANTS

# Games still end while a fault holds up the opening of new ones.
_SPARE_TABLES = 1.25
# Pauses are required of signals alone, so only those need a load.
_GAMES_UNDER_SIGNALS = 100
_GAMES_OTHERWISE = 40


def main() -> int:
    options = _options()
    if options.add:
        tallies = [json.decode(file.read_bytes(), type=Tally) for file in options.add]
    else:
        # A full collection would walk every recorded frame, and all the players would stand still meanwhile.
        gc.set_threshold(700, 10, 1_000_000)
        tallies = [_run_and_save(plan, options.save) for plan in _plans(options)]
    report = judge(tallies)
    print(*report.lines, "", *(report.misses or ["Every requirement is met."]), sep="\n")
    return 1 if report.misses else 0


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos", description=__doc__)
    add = parser.add_argument
    add("--games", type=_count, help=f"({_GAMES_UNDER_SIGNALS} under signals, and else {_GAMES_OTHERWISE})")
    add("--bots", type=int, default=6, choices=range(2, MAX_ENTRANTS + 1), metavar="N", help="entrants (6)")
    add("--seed", type=int, default=1, help="orders the faults, and picks the rooms (1)")
    add("--times", type=_count, default=1, help="how often each fault is injected (1)")
    names = sorted(set().union(*map(_names, ROUND)))
    add("--only", nargs="+", choices=names, metavar="WORD", help="such as rooms, cut or ai:SIGKILL")
    add("--save", type=Path, metavar="FOLDER", help="keep each run's figures there")
    add("--add", type=Path, nargs="+", metavar="FILE", help="run nothing, and add up these saved figures")
    return parser.parse_args()


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def _names(fault: Fault) -> set[str]:
    return {fault.target, fault.kind.value, f"{fault.target}:{fault.kind}"}


def _plans(options: argparse.Namespace) -> Iterator[Plan]:
    """Signals run apart, so that no relay adds to their pauses."""
    faults = [f for f in ROUND if not options.only or _names(f) & set(options.only)] * options.times
    signals = [fault for fault in faults if fault.kind in SIGNALS]
    embedded = [fault for fault in faults if fault.kind is Kind.EMBEDDED_KILL]
    upgrades = [fault for fault in faults if fault.kind is Kind.UPGRADE]
    others = [fault for fault in faults if fault not in {*signals, *embedded, *upgrades}]
    runs = [signals and [NO_FAULT, *signals], others, embedded, *([upgrade] for upgrade in upgrades)]
    for number, chosen in enumerate(runs):
        if chosen:
            games = options.games or (_GAMES_UNDER_SIGNALS if NO_FAULT in chosen else _GAMES_OTHERWISE)
            yield Plan(math.ceil(games * _SPARE_TABLES), chosen, 100 * options.seed + number, options.bots)


def _run_and_save(plan: Plan, folder: Path | None) -> Tally:
    directory = scratch_directory()
    print(f"{plan.tables} tables. Logs are in {directory}", file=sys.stderr)
    evidence = run(plan, directory, _show_progress)
    figures = tally(evidence)
    load = f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores"
    print(f"{load}. Harms found: {len(figures.findings)}.", file=sys.stderr)
    (directory / "evidence.json").write_bytes(json.encode(evidence))
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{plan.seed}-{directory.name}.json").write_bytes(json.encode(figures))
    return figures


def _show_progress(injection: Injection) -> None:
    seconds = injection.until - injection.at
    # As the logs give it.
    began = time.strftime("%H:%M:%S", time.gmtime(time.time() - seconds))
    fault = f"{injection.target}:{injection.kind} ({injection.detail})"
    print(f"{began} {fault} was over in {seconds:.1f} s", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
