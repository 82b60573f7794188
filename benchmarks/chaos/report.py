"""A run's figures as Markdown, each beside what is required of it."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from benchmarks.chaos.checker import Harm, check
from benchmarks.chaos.evidence import Evidence
from benchmarks.chaos.faults import CALM, FULL_SCHEDULE, Fault
from benchmarks.chaos.stalls import Stall, fewest_games, stalls

_AFTER_SIGTERM_SECONDS = 1
_AFTER_SIGKILL_SECONDS = {"gateway": 3, "rooms": 3, "ai": 10, "nats-leader": 15, "nats-other": 15}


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


def judge(evidence: Evidence, *, least_games: int) -> Report:
    report = Report()
    _describe(report, evidence, least_games)
    _count_harms(report, evidence)
    _time_recoveries(report, evidence)
    return report


def _describe(report: Report, evidence: Evidence, least_games: int) -> None:
    games, blows = evidence.games, evidence.blows
    events = [e for game in games for record in evidence.log.get(game.code, []) for e in record["events"]]
    kinds = Counter((event["type"], event.get("reason")) for event in events)
    fewest = fewest_games(evidence)
    report.table("The run", "")
    report.row("Faults", sum(blow.target != CALM.target for blow in blows))
    report.row("Seconds from first to last", round(blows[-1].until - blows[0].at))
    report.row("Games", len(games))
    report.row("Fewest under way at once", fewest)
    report.row("Against the AI", sum(len(game.seats) == 1 for game in games))
    report.row("Played to the last ship", kinds["FINISHED", "sunk"])
    report.row("Moves", sum("id" in event for event in events))
    report.row("Sockets", sum(bool(s.sent) for game in games for tape in game.seats.values() for s in tape))
    report.row("Creates and joins that failed, and were tried anew", evidence.false_starts)
    if fewest < least_games:
        report.misses.append(f"Only {fewest} games were under way at one point, not {least_games}.")


def _count_harms(report: Report, evidence: Evidence) -> None:
    findings = check(evidence)
    report.table("Harm", "Found", "Allowed")
    for harm in Harm:
        report.row(harm.value, sum(finding.harm is harm for finding in findings), 0)
    report.misses += [f"{harm.value}: in room {room}, {detail}." for harm, room, detail in findings]


def _time_recoveries(report: Report, evidence: Evidence) -> None:
    by_fault: dict[Fault, list[list[Stall]]] = defaultdict(list)
    for blow, found in stalls(evidence).items():
        by_fault[Fault(blow.target, blow.signal)].append(found)
    report.table("Target", "Signal", "Times", "Games affected", "p50 s", "p99 s", "Worst s", "p99 allowed")
    for fault in sorted(by_fault, key=_place):
        found = [stall for once in by_fault[fault] for stall in once]
        seconds = sorted(stall.seconds for stall in found if stall.affected)
        # If no game was affected, the figures are those of all games.
        ranked = seconds or sorted(stall.seconds for stall in found) or [math.inf]
        p50, p99, worst = (ranked[math.ceil(share * len(ranked)) - 1] for share in (0.5, 0.99, 1))
        allowed = _allowed_seconds(fault)
        figures = (f"{figure:.2f}" for figure in (p50, p99, worst))
        times, affected = len(by_fault[fault]), f"{len(seconds)} of {len(found)}"
        report.row(fault.target, fault.signal, times, affected, *figures, allowed or "")
        if allowed and p99 > allowed:
            report.misses.append(f"{fault.signal} to {fault.target}: p99 {p99:.2f} s, over {allowed} s.")


def _allowed_seconds(fault: Fault) -> int | None:
    if fault.target == "nginx":
        # There is no second proxy to take over, so this is the time of a restart and not of a handover.
        return None
    if fault.signal == "SIGTERM":
        return _AFTER_SIGTERM_SECONDS
    return _AFTER_SIGKILL_SECONDS.get(fault.target) if fault.signal == "SIGKILL" else None


def _place(fault: Fault) -> int:
    return FULL_SCHEDULE.index(fault) if fault in FULL_SCHEDULE else -1
