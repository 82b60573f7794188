"""The figures of one run or several as Markdown, each beside what is required of it."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from benchmarks.chaos.harms import Harm
from benchmarks.chaos.schedule import ROUND, Fault, Kind
from benchmarks.chaos.stalls import Stall
from benchmarks.chaos.tally import Tally

_AFTER_SIGTERM_SECONDS = 1
_AFTER_SIGKILL_SECONDS = {"gateway": 3, "rooms": 3, "ai": 10, "nats-leader": 15, "nats-other": 15}
_FROZEN_GATEWAY_SECONDS = 8


@dataclass
class Report:
    lines: list[str] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)

    def row(self, *cells: object) -> None:
        self.lines.append("| " + " | ".join(map(str, cells)) + " |")

    def table(self, *headings: str) -> None:
        self.lines.append("")
        self.row(*headings)
        self.lines.append("|" + "---|" * len(headings))


def judge(tallies: Sequence[Tally]) -> Report:
    report = Report()
    _describe(report, tallies)
    _count_harms(report, tallies)
    _time_recoveries(report, tallies)
    return report


def _describe(report: Report, tallies: Sequence[Tally]) -> None:
    kinds = Counter(fault.kind for tally in tallies for fault in tally.faults)
    del kinds[Kind.NONE]
    counts = Counter[str]()
    for tally in tallies:
        counts.update(tally.counts)
    fewest = sorted(tally.fewest_games for tally in tallies)
    report.table(f"Runs: {len(tallies)}", "")
    report.row("Faults", kinds.total())
    report.row("Of each kind", ", ".join(f"{kinds[kind]} {kind}" for kind in Kind if kinds[kind]))
    for name, count in counts.items():
        report.row(name, count)
    report.row("Fewest games under way in a run", " to ".join(map(str, sorted({fewest[0], fewest[-1]}))))


def _count_harms(report: Report, tallies: Sequence[Tally]) -> None:
    findings = [finding for tally in tallies for finding in tally.findings]
    report.table("Harm", "Found", "Allowed")
    for harm in Harm:
        report.row(harm.value, sum(finding.harm is harm for finding in findings), 0)
    report.misses += [f"{harm.value}: in {code}, {detail}." for harm, code, detail in findings]
    report.misses += [complaint for tally in tallies for complaint in tally.complaints]


def _time_recoveries(report: Report, tallies: Sequence[Tally]) -> None:
    by_fault: dict[Fault, list[list[Stall]]] = defaultdict(list)
    for figures in (fault for tally in tallies for fault in tally.faults):
        by_fault[Fault(figures.target, figures.kind)].append(figures.stalls)
    report.table("Target", "Fault", "Times", "Games affected", "p50 s", "p99 s", "Worst s", "p99 allowed")
    for fault in sorted(by_fault, key=_place):
        found = [stall for once in by_fault[fault] for stall in once]
        seconds = sorted(stall.seconds for stall in found if stall.affected)
        # If no game was affected, the figures are those of all games.
        ranked = seconds or sorted(stall.seconds for stall in found) or [math.inf]
        p50, p99, worst = (ranked[math.ceil(share * len(ranked)) - 1] for share in (0.5, 0.99, 1))
        allowed = _allowed_seconds(fault)
        cells = (f"{figure:.2f}" for figure in (p50, p99, worst))
        times, affected = len(by_fault[fault]), f"{len(seconds)} of {len(found)}"
        report.row(fault.target, fault.kind, times, affected, *cells, allowed or "")
        if allowed and p99 > allowed:
            report.misses.append(f"{fault.kind} to {fault.target}: p99 {p99:.2f} s, over {allowed} s.")


def _allowed_seconds(fault: Fault) -> int | None:
    if fault.target == "nginx":
        # There is no second proxy to take over, so this is the time of a restart and not of a handover.
        return None
    if fault == Fault("gateway", Kind.SIGSTOP):
        return _FROZEN_GATEWAY_SECONDS
    if fault.kind == Kind.SIGTERM:
        return _AFTER_SIGTERM_SECONDS
    return _AFTER_SIGKILL_SECONDS.get(fault.target) if fault.kind == Kind.SIGKILL else None


def _place(fault: Fault) -> int:
    return ROUND.index(fault) if fault in ROUND else -1
