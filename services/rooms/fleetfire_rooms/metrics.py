"""What a rooms replica counts. Every label comes from a fixed list, and has a series from the start."""

from itertools import product
from typing import get_args

from prometheus_client import Counter, Gauge

from fleetfire.games.catalog import PRESETS
from fleetfire.games.facts import Ending
from fleetfire.protocol.events import Closed, Closing, Extended, Finished, Opened
from fleetfire.server.telemetry.tallies import Latencies, Tallies
from fleetfire_rooms.room.change import Outcome

ROOM_CAP = Gauge("fleetfire_rooms_limit", "The most rooms that may be live in the whole cluster.")
RESUMES = Counter("fleetfire_resumes_total", "Connections to a seat that had had one before.")
COMMIT_SECONDS = Latencies("fleetfire_commit_duration_seconds", "Time for the broker to store a record.")
CONFLICTS = Counter("fleetfire_commit_conflicts_total", "Records that lost to another writer's.")

_LOOKUPS = Tallies("fleetfire_cache_lookups_total", "Changes, by whether the room was cached.", ["result"])
CACHE_HITS, CACHE_MISSES = _LOOKUPS.labels("hit"), _LOOKUPS.labels("miss")

_FAILURES = Counter(
    "fleetfire_request_failures_total", "Requests that a replica could not decide.", ["cause"]
)
BROKER_FAILURES, TOO_NEW, MISTAKES = (_FAILURES.labels(cause) for cause in ("broker", "too_new", "error"))

_OPENED = Counter("fleetfire_rooms_opened_total", "Rooms opened.", ["game"])
_CLOSED = Counter("fleetfire_rooms_closed_total", "Rooms closed.", ["reason"])
_FINISHED = Counter("fleetfire_games_finished_total", "Rounds that two seats ended.", ["game", "ending"])
_EXTENDED = Counter("fleetfire_clock_extensions_total", "Clocks restarted after an outage of ours.")

for _game, _ending in product(PRESETS, get_args(Ending)):
    _OPENED.labels(_game)
    _FINISHED.labels(_game, _ending)
for _reason in get_args(Closing):
    _CLOSED.labels(_reason)


def count(outcome: Outcome) -> None:
    room = outcome.room
    for fact in outcome.facts:
        # By exact type: `isinstance` is slow on pydantic models, and this runs with every move.
        if type(fact) is Opened:
            _OPENED.labels(room.setup.game).inc()
        elif type(fact) is Finished and room.full:
            _FINISHED.labels(room.setup.game, fact.reason).inc()
        elif type(fact) is Closed:
            _CLOSED.labels(fact.reason).inc()
        elif type(fact) is Extended:
            _EXTENDED.inc()
