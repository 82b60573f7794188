"""A run's figures, in a form that can be saved and added to those of others."""

from collections import Counter

from msgspec import Struct

from benchmarks.chaos.checker import check
from benchmarks.chaos.evidence import Evidence
from benchmarks.chaos.harms import Finding
from benchmarks.chaos.schedule import Kind
from benchmarks.chaos.stalls import Stall, fewest_games, stalls


class FaultFigures(Struct):
    target: str
    kind: Kind
    detail: str
    stalls: list[Stall]


class Tally(Struct):
    counts: dict[str, int]
    fewest_games: int
    faults: list[FaultFigures]
    findings: list[Finding]
    complaints: list[str]


def tally(evidence: Evidence) -> Tally:
    games, injections = evidence.games, evidence.injections
    events = [e for game in games for record in evidence.log.get(game.code, []) for e in record["events"]]
    opened = [event for event in events if event["type"] == "OPENED"]
    counts = {
        "Seconds from first fault to last": round(injections[-1].until - injections[0].at)
        if injections
        else 0,
        "Games": len(games),
        "Against the AI": sum(len(game.seats) == 1 for game in games),
        "Relaxed": sum(event.get("pace") == "relaxed" for event in opened),
        **Counter(f"With {event['turnSeconds']:g} s clocks" for event in opened if event["turnSeconds"]),
        "In tournaments": sum(game.in_tournament for game in games),
        "Tournaments": len(evidence.tournaments),
        "Played to the last ship": sum(e["type"] == "FINISHED" and e["reason"] == "sunk" for e in events),
        "Moves": sum("id" in event for event in events),
        "Sockets": sum(bool(s.sent) for game in games for seat in game.seats.values() for s in seat),
        "Requests that failed, and were made again": evidence.retries,
    }
    faults = [
        FaultFigures(injection.target, injection.kind, injection.detail, found)
        for injection, found in stalls(evidence).items()
    ]
    return Tally(counts, fewest_games(evidence), faults, check(evidence), evidence.complaints)
