"""The AI service: its seats and its thinking."""

from monitoring.generator.layout import Board, Figure, Graph
from monitoring.generator.panels import AI_WAIT, by_replica, fullness, processes, ready
from monitoring.generator.queries import per_minute, per_second, percentiles, quantile, share

_QUEUE_WAIT = "fleetfire_ai_queue_wait_seconds"
_THINKING = "fleetfire_ai_thinking_duration_seconds"
_AI_WAITING = "clamp_min(max(fleetfire_ai_queue_jobs) - sum(fleetfire_ai_seats), 0)"

AI = Board(
    "AI",
    "Whether the AI comes when it is asked for, and moves in time.",
    [
        ready("Replicas ready", "ai"),
        Figure("Seats held", "Games that the AI is in.", "sum(fleetfire_ai_seats)"),
        fullness(
            "Capacity used",
            "Of AI_MAX_SEATS, over all replicas.",
            share("sum(fleetfire_ai_seats)", "sum(fleetfire_ai_seats_limit)"),
        ),
        AI_WAIT,
    ],
    {
        "Taking seats": [
            Graph(
                "Seats on each replica",
                "A seat stays with its replica until the room closes or the replica stops.",
                by_replica("fleetfire_ai_seats"),
                stacked=True,
            ),
            Graph(
                "Seats waiting in the queue",
                "A difference of counts taken seconds apart: only a lasting value means a backlog.",
                {"waiting": _AI_WAITING},
            ),
            Graph("Queue wait", "Until a replica first takes the seat.", percentiles(_QUEUE_WAIT), "s"),
        ],
        "Playing": [
            Graph(
                "Thinking time, p95",
                "Well above AI_DECISION_BUDGET_MS, moves are waiting for a thread: add replicas.",
                {"{{level}}": quantile(0.95, _THINKING, "level")},
                "s",
            ),
            Graph(
                "Moves a second",
                "By level.",
                {"{{level}}": per_second(f"{_THINKING}_count", "level")},
                stacked=True,
            ),
            Graph(
                "Seats ended and taken over, a minute",
                "let_go mostly means that a replica could not reach its gateway.",
                {
                    "{{reason}}": per_minute("fleetfire_ai_seats_ended_total", "reason"),
                    "taken over": per_minute("fleetfire_ai_takeovers_total"),
                },
            ),
        ],
        **processes("ai"),
    },
)
