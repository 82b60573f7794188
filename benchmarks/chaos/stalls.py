"""How long each fault held up each game, as its players saw it."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.chaos.evidence import Evidence, Injection, RecordedGame

# A game that waited less than this, and kept its sockets, was not touched by the fault.
NOTICEABLE_SECONDS = 0.1


class Wait(NamedTuple):
    ended: float
    seconds: float


class Stall(NamedTuple):
    seconds: float
    affected: bool
    room: str


def stalls(evidence: Evidence) -> dict[Injection, list[Stall]]:
    """For each fault, the longest wait of each game that moved between it and the next."""
    found: dict[Injection, list[Stall]] = {injection: [] for injection in evidence.injections}
    for game in evidence.games:
        waits = list(_waits(game, evidence.pause_seconds))
        hellos = [s.sent[0] for sockets in game.seats.values() for s in sockets if s.sent]
        reconnects = [at for at, hello in hellos if json.loads(hello).get("attempt", 1) > 1]
        for injection in evidence.injections:
            if during := [wait.seconds for wait in waits if injection.at <= wait.ended < injection.until]:
                longest = max(*during, 0)
                reconnected = any(injection.at <= at < injection.until for at in reconnects)
                found[injection].append(
                    Stall(longest, reconnected or longest >= NOTICEABLE_SECONDS, game.code)
                )
    return found


def fewest_games(evidence: Evidence) -> int:
    """The fewest that were under way at any moment from the first fault to the end of the last."""
    if not evidence.injections:
        return 0
    start, end = evidence.injections[0].at, evidence.injections[-1].until
    spans = [(game.began, game.ended or end + 1) for game in evidence.games]
    moments = [start, *(ended for _, ended in spans if start < ended <= end)]
    return min(sum(began <= moment < ended for began, ended in spans) for moment in moments)


def _waits(game: RecordedGame, pause_seconds: float) -> Iterator[Wait]:
    """From one move having reached every player until the next has, less the pause before a shot."""
    reached: dict[int, float] = {}
    shots: set[int] = set()
    for sockets in game.seats.values():
        first_seen: dict[int, float] = {}
        for at, text in (frame for socket in sockets for frame in socket.received):
            event = json.loads(text)
            if "n" in event and "id" in event:
                first_seen.setdefault(event["n"], at)
                if event["type"] in ("FIRED", "RESIGNED"):
                    shots.add(event["n"])
        for n, at in first_seen.items():
            reached[n] = max(at, reached.get(n, 0))
    before = game.began
    for n, at in sorted(reached.items()):
        before = max([before, *(back for back in game.returns if back < at)])
        yield Wait(at, at - before - (pause_seconds if n in shots else 0))
        before = at
