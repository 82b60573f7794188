"""What a rooms replica counts. Every label comes from a fixed list, and has a series from the start."""

import collections
from collections.abc import Callable, Iterator
from itertools import product
from typing import get_args

from prometheus_client import Counter, Gauge, Histogram
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from fleetfire.clock import Clock
from fleetfire.games.catalog import PRESETS
from fleetfire.games.facts import Action, Ending
from fleetfire.protocol.events import Closed, Closing, Extended, Finished, Opened
from fleetfire.protocol.http import Phase
from fleetfire.server.telemetry.buckets import LATENCY_BUCKETS
from fleetfire_rooms.room.change import Outcome
from fleetfire_rooms.room.state import Room

ROOM_CAP = Gauge("fleetfire_rooms_limit", "The most rooms that may be live in the whole cluster.")
RELAXED_ROOMS = Gauge("fleetfire_rooms_relaxed", "Relaxed rooms in the whole cluster, awake or asleep.")
RESUMES = Counter("fleetfire_resumes_total", "Connections to a seat that had had one before.")
COMMIT_SECONDS = Histogram(
    "fleetfire_commit_duration_seconds", "Time for the broker to store a record.", buckets=LATENCY_BUCKETS
)
CONFLICTS = Counter("fleetfire_commit_conflicts_total", "Records that lost to another writer's.")

STORE_WRITABLE = Gauge("fleetfire_store_writable", "0 while the store answers, yet refuses writes.")
STORE_WRITABLE.set(1)
STORE_ANSWERS = Gauge("fleetfire_store_answers", "0 while the store is out of reach, or has no quorum.")
STORE_COPIES = Gauge("fleetfire_store_copies", "How many copies of the rooms the store should keep.")
STORE_LAGGING = Gauge("fleetfire_store_copies_lagging", "Copies that are missing or behind.")
WRITE_FAILURES = Counter(
    "fleetfire_store_write_failures_total", "Records that the store refused, or left unanswered."
)
STORE_RESERVE = Gauge("fleetfire_store_reserve_bytes", "The free space that is kept for games under way.")
_STORE_FREE = Gauge("fleetfire_store_free_bytes", "What rooms may yet store. Infinite if no limit is known.")
_STORE_FREE.set(float("inf"))
_STORE_USED = Gauge("fleetfire_store_used_bytes", "What rooms have stored.", ["rooms"])
_USED_BY_LIVE, _USED_BY_CLOSED = _STORE_USED.labels("live"), _STORE_USED.labels("closed")
REPLAYS_DROPPED = Counter("fleetfire_replays_dropped_total", "Closed rooms dropped early, to make space.")
DAMAGED_ROOMS = Gauge("fleetfire_rooms_damaged", "Rooms of this replica's whose records cannot be read.")

_LOOKUPS = Counter("fleetfire_cache_lookups_total", "Changes, by whether the room was cached.", ["result"])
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


def note_store(live: int, closed: int, free: float) -> None:
    _USED_BY_LIVE.set(live)
    _USED_BY_CLOSED.set(closed)
    _STORE_FREE.set(free)


def count_events(outcome: Outcome) -> None:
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


class LiveRooms(Collector):
    """Counts rooms when Prometheus asks. Each replica counts its own, so the sum is the cluster's."""

    def __init__(self, own_rooms: Callable[[], list[Room]], clock: Clock) -> None:
        self._own_rooms = own_rooms
        self._clock = clock

    def describe(self) -> list[Metric]:
        """No names are claimed, so that several replicas can share a process."""
        return []

    def collect(self) -> Iterator[Metric]:
        now = self._clock()
        rooms = self._own_rooms()

        counts: dict[tuple[str, str], int] = collections.Counter(
            (room.setup.game, room.phase) for room in rooms
        )
        by_phase = GaugeMetricFamily("fleetfire_rooms", "Live rooms.", labels=["game", "phase"])
        for labels in product(PRESETS, get_args(Phase)):
            by_phase.add_metric(labels, counts[labels])
        yield by_phase

        longest = dict.fromkeys(product(get_args(Action), ("person", "ai")), 0)
        for room in rooms:
            if room.wait and room.full:
                for seat in room.wait.seats:
                    key = (room.wait.action, "ai" if room.player(seat).bot else "person")
                    if key[1] == "ai" or not room.setup.relaxed:
                        longest[key] = max(longest[key], now - room.wait.since)
        waits = GaugeMetricFamily(
            "fleetfire_longest_wait_seconds",
            "The longest that a room with two seats has now been waiting.",
            labels=["action", "player"],
        )
        for labels, waited in longest.items():
            waits.add_metric(labels, waited / 1000)
        yield waits
