"""The rooms service and its store."""

from monitoring.generator.layout import Board, Figure, Graph
from monitoring.generator.panels import (
    EACH,
    ENDINGS,
    LOWER_IS_BETTER,
    ROOM_CAP,
    ROOMS_BY_PHASE,
    STORE_USE,
    STORE_WORKS,
    by_replica,
    delay,
    processes,
    ready,
)
from monitoring.generator.queries import per_minute, per_second, percentiles, quantile, share, total

_COMMITS = "fleetfire_commit_duration_seconds"
_CLOSED_BYTES = 'fleetfire_store_used_bytes{rooms="closed"}'
# Beyond this, a forecast says nothing.
_MONTH_SECONDS = 30 * 86400


def _time_until_full() -> str:
    """Closed rooms give way, so their bytes are as good as free."""
    left = f"min(fleetfire_store_free_bytes) + max({_CLOSED_BYTES}) - max(fleetfire_store_reserve_bytes)"
    # It is infinite until a replica has measured it.
    growth = f"min(deriv((fleetfire_store_free_bytes < Inf)[1h:])) + max(deriv({_CLOSED_BYTES}[1h]))"
    return f"clamp(({left}) / clamp_min(-({growth}), 0.001), 0, {_MONTH_SECONDS}) >= 0"


ROOMS = Figure("Live rooms", "Over the whole cluster.", "sum(fleetfire_rooms)")

ROOMS_IN_DEPTH = Board(
    "Rooms",
    "What is being played, what it waits for, and how the log keeps up.",
    [
        ready("Replicas ready", "rooms"),
        ROOMS,
        ROOM_CAP,
        delay("Commit time, p95", "For NATS to store a record.", quantile(0.95, _COMMITS), (0.05, 0.5)),
        STORE_WORKS,
        STORE_USE,
        Figure(
            "Store full in",
            "At the last hour's rate, and a month at most.",
            _time_until_full(),
            "s",
            LOWER_IS_BETTER[::-1],
            (4 * 3600, 24 * 3600),
            blank="no limit",
        ),
        Figure(
            "Copies lagging",
            "Copies of the rooms that are missing or behind.",
            "max(fleetfire_store_copies_lagging)",
            colors=("green", "red"),
            steps=(1,),
        ),
    ],
    {
        "Live rooms": [
            ROOMS_BY_PHASE,
            Graph(
                "Rooms by game", "Live rooms.", {"{{game}}": total("fleetfire_rooms", "game")}, stacked=True
            ),
            Graph(
                "Longest wait",
                "By what is awaited, and from whom. The console names the rooms.",
                {"{{action}} from {{player}}": "max by (action, player) (fleetfire_longest_wait_seconds)"},
                "s",
            ),
        ],
        "Beginnings and endings": [
            Graph(
                "Rooms opened a minute",
                "By game.",
                {"{{game}}": per_minute("fleetfire_rooms_opened_total", "game")},
                stacked=True,
            ),
            ENDINGS,
            Graph(
                "Rooms closed a minute",
                "By reason.",
                {"{{reason}}": per_minute("fleetfire_rooms_closed_total", "reason")},
                stacked=True,
            ),
        ],
        "Tournaments": [
            Graph(
                "Tournaments",
                "By phase. Finished ones count towards MAX_TOURNAMENTS until they expire.",
                {"{{phase}}": "sum by (phase) (fleetfire_tournaments)"},
                stacked=True,
            ),
            Graph(
                "Matches decided a minute",
                "A rise in no_show or void can mean that entrants are being cut off.",
                {"{{decision}}": per_minute("fleetfire_tournament_matches_total", "decision")},
                stacked=True,
            ),
        ],
        "The log": [
            Graph("Commit time", "For NATS to store a record.", percentiles(_COMMITS), "s"),
            Graph(
                "Commits a second",
                "Conflicts are retried. Many mean that two replicas serve the same rooms.",
                {
                    "stored": per_second(f"{_COMMITS}_count"),
                    "conflicts": per_second("fleetfire_commit_conflicts_total"),
                },
            ),
            Graph(
                "Cache hits",
                "A miss costs a read. It dips when a replica comes or goes.",
                {
                    "hits": share(
                        per_second('fleetfire_cache_lookups_total{result="hit"}'),
                        per_second("fleetfire_cache_lookups_total"),
                    )
                },
                "percentunit",
            ),
        ],
        "The store": [
            Graph(
                "Stored",
                "Closed rooms give way when space is short.",
                {"{{rooms}}": "max by (rooms) (fleetfire_store_used_bytes)"},
                "bytes",
                stacked=True,
            ),
            Graph(
                "Free space",
                "New rooms are refused where the lines meet.",
                {
                    "free": "min(fleetfire_store_free_bytes)",
                    "kept for games under way": "max(fleetfire_store_reserve_bytes)",
                },
                "bytes",
            ),
            Graph(
                "Copies",
                "Games go on while more than half are current.",
                {
                    "wanted": "max(fleetfire_store_copies)",
                    "current": "max(fleetfire_store_answers"
                    " * (fleetfire_store_copies - fleetfire_store_copies_lagging))",
                },
            ),
            Graph(
                "Trouble",
                "It should be empty.",
                {
                    "replicas that cannot write": "sum(1 - fleetfire_store_writable)",
                    "replicas that get no answer": "sum(1 - fleetfire_store_answers)",
                    "failed writes a minute": per_minute("fleetfire_store_write_failures_total"),
                    "damaged rooms": total("fleetfire_rooms_damaged"),
                    "replays dropped a minute": per_minute("fleetfire_replays_dropped_total"),
                },
            ),
        ],
        "Replicas": [
            Graph(
                "Rooms on each replica",
                "Rooms are shared out by their codes, so the bands should be alike.",
                by_replica(total("fleetfire_rooms", EACH)),
                stacked=True,
            ),
            Graph(
                "Requests not decided, a minute",
                "The gateway asks again after broker and too_new. An error is a fault in Fleetfire.",
                {"{{cause}}": per_minute("fleetfire_request_failures_total", "cause")},
            ),
            Graph(
                "Clocks restarted a minute",
                "Turns that were given back to a player after an outage.",
                {"restarted": per_minute("fleetfire_clock_extensions_total")},
            ),
        ],
        **processes("rooms"),
    },
)
