"""What an AI replica counts. Every label comes from a fixed list, and has a series from the start."""

from prometheus_client import Counter, Gauge, Histogram

from fleetfire.protocol.http import LEVELS
from fleetfire.server.telemetry.buckets import LATENCY_BUCKETS

SEATS = Gauge("fleetfire_ai_seats", "Seats that this replica holds.")
SEAT_CAP = Gauge("fleetfire_ai_seats_limit", "The most seats that this replica holds.")
JOBS = Gauge("fleetfire_ai_queue_jobs", "Seats in the whole cluster's queue, held or waiting.")
QUEUE_WAIT_SECONDS = Histogram(
    "fleetfire_ai_queue_wait_seconds",
    "Time from the request for an AI to a replica's first taking the seat.",
    # With every replica full, the wait is for another game to end.
    buckets=(*LATENCY_BUCKETS, 60, 300),
)
TAKEOVERS = Counter("fleetfire_ai_takeovers_total", "Seats taken that a replica had held before.")

_ENDED = Counter("fleetfire_ai_seats_ended_total", "Seats that this replica has ceased to hold.", ["reason"])
FINISHED, REPLACED, LET_GO, MISTAKES = map(_ENDED.labels, ("finished", "replaced", "let_go", "error"))

_THINKING = Histogram(
    "fleetfire_ai_thinking_duration_seconds",
    "Time to choose a move, the wait for a thread included.",
    ["level"],
    buckets=LATENCY_BUCKETS,
)
THINKING_SECONDS: dict[str, Histogram] = {level: _THINKING.labels(level) for level in LEVELS}
