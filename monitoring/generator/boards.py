"""What each dashboard shows. A figure turns red where its alert would fire."""

from monitoring.generator.layout import Board, Figure, Graph
from monitoring.generator.queries import (
    named_by_pod,
    of_replicas,
    per_minute,
    per_second,
    percentiles,
    quantile,
    share,
    total,
)

_LOWER_IS_BETTER = ("green", "orange", "red")
_COMMANDS = "fleetfire_command_duration_seconds"
_COMMITS = "fleetfire_commit_duration_seconds"
_QUEUE_WAIT = "fleetfire_ai_queue_wait_seconds"
_THINKING = "fleetfire_ai_thinking_duration_seconds"
_AI_WAITING = "clamp_min(max(fleetfire_ai_queue_jobs) - sum(fleetfire_ai_seats), 0)"
_EACH = "instance, pod"
_CLOSED_BYTES = 'fleetfire_store_used_bytes{rooms="closed"}'
# Beyond this, a forecast says nothing.
_MONTH_SECONDS = 30 * 86400


def _by_replica(query: str) -> dict[str, str]:
    return {"{{replica}}": named_by_pod(query)}


def _time_until_full() -> str:
    """Closed rooms give way, so their bytes are as good as free."""
    left = f"min(fleetfire_store_free_bytes) + max({_CLOSED_BYTES}) - max(fleetfire_store_reserve_bytes)"
    # It is infinite until a replica has measured it.
    growth = f"min(deriv((fleetfire_store_free_bytes < Inf)[1h:])) + max(deriv({_CLOSED_BYTES}[1h]))"
    return f"clamp(({left}) / clamp_min(-({growth}), 0.001), 0, {_MONTH_SECONDS}) >= 0"


def _ready(title: str, component: str) -> Figure:
    query = f'sum(fleetfire_ready{{component="{component}"}}) or vector(0)'
    return Figure(title, "Replicas that can do their job.", query, colors=("red", "green"), steps=(1,))


def _fullness(title: str, description: str, query: str) -> Figure:
    return Figure(title, description, query, "percentunit", _LOWER_IS_BETTER, (0.7, 0.85))


def _delay(title: str, description: str, query: str, steps: tuple[float, float]) -> Figure:
    return Figure(title, description, query, "s", _LOWER_IS_BETTER, steps, blank="idle")


def _processes(component: str) -> dict[str, list[Graph]]:
    def graph(title: str, description: str, query: str, unit: str = "short") -> Graph:
        return Graph(title, description, _by_replica(of_replicas(component, query)), unit)

    lag = quantile(0.99, "fleetfire_event_loop_lag_seconds", _EACH)
    cpu = "rate(process_cpu_seconds_total[$__rate_interval])"
    reconnects = per_minute("fleetfire_broker_reconnects_total", _EACH)
    return {
        "Load on each process": [
            graph("Event-loop lag, p99", "All that the process does waits this long first.", lag, "s"),
            graph("CPU", "A process can use about one core. Add replicas before then.", cpu, "percentunit"),
            graph("Memory", "Resident memory.", "process_resident_memory_bytes", "bytes"),
        ],
        "NATS and releases": [
            graph("Connected to NATS", "1 while connected.", "fleetfire_broker_connected"),
            graph("Reconnects a minute", "Times that the process found NATS again.", reconnects),
            Graph(
                "Replicas by release",
                "A rollout shows as one band giving way to another.",
                {"{{version}}": total(of_replicas(component, "fleetfire_build_info"), "version")},
                stacked=True,
            ),
        ],
    }


SOCKETS = Figure("Open sockets", "Players, spectators and the AI's seats.", "sum(fleetfire_sockets)")
ROOMS = Figure("Live rooms", "Over the whole cluster.", "sum(fleetfire_rooms)")
ROOM_CAP = _fullness(
    "Room cap used", "Of MAX_ROOMS.", share("sum(fleetfire_rooms)", "max(fleetfire_rooms_limit)")
)
MOVE_TIME = _delay(
    "Move time, p95", "From a gateway's reading a move to its answer.", quantile(0.95, _COMMANDS), (0.1, 0.5)
)
AI_WAIT = _delay(
    "Longest wait for the AI",
    "How long the least lucky player has now been waiting.",
    'max(fleetfire_longest_wait_seconds{player="ai"})',
    (5, 20),
)
STORE_WORKS = Figure(
    "Replicas that can store",
    "Rooms replicas whose store answers and takes writes. At 0, every game is paused.",
    "sum(fleetfire_store_answers * fleetfire_store_writable) or vector(0)",
    colors=("red", "green"),
    steps=(1,),
)
STORE_USE = Figure(
    "Store used",
    "By live rooms and their reserve, of all that rooms could have. New rooms are refused at 100%.",
    share(
        '(max(fleetfire_store_used_bytes{rooms="live"}) + max(fleetfire_store_reserve_bytes))',
        "(sum(max by (rooms) (fleetfire_store_used_bytes)) + min(fleetfire_store_free_bytes))",
    ),
    "percentunit",
    _LOWER_IS_BETTER,
    (0.6, 0.8),
)
ROOMS_BY_PHASE = Graph(
    "Rooms by phase", "Live rooms.", {"{{phase}}": total("fleetfire_rooms", "phase")}, stacked=True
)
MOVE_TIMES = Graph(
    "Move time",
    "From a gateway's reading a move to its answer, retries included.",
    percentiles(_COMMANDS),
    "s",
)
ENDINGS = Graph(
    "Games ended a minute",
    "A rise in abandoned or timed_out can mean that players are being cut off.",
    {"{{ending}}": per_minute("fleetfire_games_finished_total", "ending")},
    stacked=True,
)
REFUSALS = Graph(
    "Refusals a minute",
    "By the limit that refused. docs/operations/reliability.md explains each.",
    {"{{limit}}": per_minute("fleetfire_refusals_total", "limit")},
    stacked=True,
)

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
        _ready("Gateways ready", "gateway"),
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
            _LOWER_IS_BETTER,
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
            Graph("Moves a second", "Shots, answers, chat.", {"moves": per_second(f"{_COMMANDS}_count")}),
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

ROOMS_IN_DEPTH = Board(
    "Rooms",
    "What is being played, what it waits for, and how the log keeps up.",
    [
        _ready("Replicas ready", "rooms"),
        ROOMS,
        ROOM_CAP,
        _delay("Commit time, p95", "For NATS to store a record.", quantile(0.95, _COMMITS), (0.05, 0.5)),
        STORE_WORKS,
        STORE_USE,
        Figure(
            "Store full in",
            "At the last hour's rate, and a month at most.",
            _time_until_full(),
            "s",
            _LOWER_IS_BETTER[::-1],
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
                _by_replica(total("fleetfire_rooms", _EACH)),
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
        **_processes("rooms"),
    },
)

GATEWAYS = Board(
    "Gateways",
    "Sockets, frames and HTTP, and how they are spread over the gateways.",
    [
        _ready("Replicas ready", "gateway"),
        SOCKETS,
        _fullness(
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
                _by_replica(total("fleetfire_sockets", _EACH)),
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
                _by_replica(per_minute("fleetfire_sockets_moved_total", _EACH)),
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
                _by_replica(quantile(0.95, _COMMANDS, _EACH)),
                "s",
            ),
            Graph(
                "Rooms replicas heard",
                "Every gateway should hear them all.",
                _by_replica("fleetfire_rooms_replicas"),
            ),
            Graph(
                "Catch-ups a second",
                "Requests for missed events: after a gap or an outage, and every 30 s for a quiet room.",
                _by_replica(per_second("fleetfire_syncs_total", _EACH)),
            ),
        ],
        **_processes("gateway"),
    },
)

AI = Board(
    "AI",
    "Whether the AI comes when it is asked for, and moves in time.",
    [
        _ready("Replicas ready", "ai"),
        Figure("Seats held", "Games that the AI is in.", "sum(fleetfire_ai_seats)"),
        _fullness(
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
                _by_replica("fleetfire_ai_seats"),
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
        **_processes("ai"),
    },
)

BOARDS = (OVERVIEW, ROOMS_IN_DEPTH, GATEWAYS, AI)
