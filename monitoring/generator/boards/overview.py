"""Whether players are all right."""

from monitoring.generator.layout import Board, Figure, Graph
from monitoring.generator.panels import (
    AI_WAIT,
    COMMANDS,
    ENDINGS,
    LOWER_IS_BETTER,
    MOVE_TIME,
    MOVE_TIMES,
    REFUSALS,
    ROOM_CAP,
    ROOMS_BY_PHASE,
    STORE_USE,
    STORE_WORKS,
    ready,
)
from monitoring.generator.queries import per_minute, per_second, share, total

OVERVIEW = Board(
    "Overview",
    "Are players all right? They are if nothing in the top line is orange or red.",
    [
        Figure(
            "Alerts firing",
            "docs/operations/monitoring.md says what to do about each.",
            'count(ALERTS{alertname=~"Fleetfire.*", alertstate="firing"}) or vector(0)',
            colors=("green", "red"),
            steps=(1,),
        ),
        ready("Gateways ready", "gateway"),
        STORE_WORKS,
        MOVE_TIME,
        Figure(
            "Requests failing",
            "HTTP 500 and 503, among the requests that were not the client's mistake.",
            share(
                per_second('fleetfire_http_responses_total{code=~"500|503"}'),
                per_second('fleetfire_http_responses_total{code=~"200|201|204|304|500|503"}'),
            ),
            "percentunit",
            LOWER_IS_BETTER,
            (0.01, 0.05),
            blank="idle",
        ),
        AI_WAIT,
        ROOM_CAP,
        STORE_USE,
    ],
    {
        "Who is playing?": [
            ROOMS_BY_PHASE,
            Graph(
                "Sockets",
                "Players and spectators, beside the seats that the AI holds.",
                {"all sockets": "sum(fleetfire_sockets)", "AI seats": "sum(fleetfire_ai_seats)"},
            ),
            Graph("Moves a second", "Shots, answers, chat.", {"moves": per_second(f"{COMMANDS}_count")}),
        ],
        "How is it going for them?": [
            MOVE_TIMES,
            Graph(
                "Interruptions a minute",
                "In a healthy deploy, each socket that is sent away resumes.",
                {
                    "lost": per_minute('fleetfire_socket_closes_total{code=~"1006|1011"}'),
                    "sent away": per_minute('fleetfire_socket_closes_total{code=~"1001|1012|1013"}'),
                    "resumed": per_minute("fleetfire_resumes_total"),
                },
            ),
            ENDINGS,
        ],
        "What is in their way?": [
            REFUSALS,
            Graph(
                "Ready replicas",
                "Games go on while each service has one.",
                {"{{component}}": total("fleetfire_ready", "component")},
            ),
        ],
        "Bridges, if any run": [
            Graph(
                "Games on each bridge",
                "With those that await a room.",
                {"{{bridge}}": total("fleetfire_bridge_games", "bridge")},
                stacked=True,
            ),
            Graph(
                "Messages to bridges, a minute",
                "refused means that a client has met a bridge's limit. See docs/reference/bridges.md.",
                {"{{bridge}} {{outcome}}": per_minute("fleetfire_bridge_messages_total", "bridge, outcome")},
            ),
        ],
    },
)
