"""The gateways: sockets, frames and HTTP."""

from monitoring.generator.layout import Board, Figure, Graph
from monitoring.generator.panels import (
    COMMANDS,
    EACH,
    MOVE_TIME,
    REFUSALS,
    by_replica,
    fullness,
    processes,
    ready,
)
from monitoring.generator.queries import per_minute, per_second, quantile, total

SOCKETS = Figure("Open sockets", "Players, spectators and the AI's seats.", "sum(fleetfire_sockets)")

GATEWAYS = Board(
    "Gateways",
    "Sockets, frames and HTTP, and how they are spread over the gateways.",
    [
        ready("Replicas ready", "gateway"),
        SOCKETS,
        fullness(
            "Fullest gateway",
            "Of MAX_SOCKETS.",
            "max(sum without (protocol) (fleetfire_sockets) / fleetfire_sockets_limit)",
        ),
        MOVE_TIME,
    ],
    {
        "Sockets": [
            Graph(
                "Sockets on each gateway",
                "They even out within minutes, unless the load balancer is sticky.",
                by_replica(total("fleetfire_sockets", EACH)),
                stacked=True,
            ),
            Graph(
                "Sockets by protocol",
                "A v1 game ends when its gateway does.",
                {"{{protocol}}": total("fleetfire_sockets", "protocol")},
                stacked=True,
            ),
            Graph(
                "Closes a minute",
                "By code. 1000 is normal, 1006 a lost connection, and 1012 a restart or a move.",
                {"{{code}}": per_minute("fleetfire_socket_closes_total", "code")},
                stacked=True,
            ),
            Graph(
                "Sockets moved a minute",
                "Sent away by a gateway that is well above the mean.",
                by_replica(per_minute("fleetfire_sockets_moved_total", EACH)),
            ),
        ],
        "Traffic": [
            Graph(
                "Frames a second",
                "Those received, by type, and all those sent.",
                {
                    "{{type}}": per_second("fleetfire_frames_received_total", "type"),
                    "sent": per_second("fleetfire_frames_sent_total"),
                },
            ),
            Graph(
                "HTTP responses a second",
                "By status.",
                {"{{code}}": per_second("fleetfire_http_responses_total", "code")},
                stacked=True,
            ),
            REFUSALS,
        ],
        "The way to rooms": [
            Graph(
                "Move time on each gateway, p95",
                "If all are slow together, look at rooms and NATS.",
                by_replica(quantile(0.95, COMMANDS, EACH)),
                "s",
            ),
            Graph(
                "Rooms replicas heard",
                "Every gateway should hear them all.",
                by_replica("fleetfire_rooms_replicas"),
            ),
            Graph(
                "Catch-ups a second",
                "Requests for missed events: after a gap or an outage, and every 30 s for a quiet room.",
                by_replica(per_second("fleetfire_syncs_total", EACH)),
            ),
        ],
        **processes("gateway"),
    },
)
