"""The figures and graphs that several dashboards share."""

from monitoring.generator.layout import Figure, Graph
from monitoring.generator.queries import (
    named_by_pod,
    of_replicas,
    per_minute,
    percentiles,
    quantile,
    share,
    total,
)

LOWER_IS_BETTER = ("green", "orange", "red")
COMMANDS = "fleetfire_command_duration_seconds"
EACH = "instance, pod"


def by_replica(query: str) -> dict[str, str]:
    return {"{{replica}}": named_by_pod(query)}


def ready(title: str, component: str) -> Figure:
    query = f'sum(fleetfire_ready{{component="{component}"}}) or vector(0)'
    return Figure(title, "Replicas that can do their job.", query, colors=("red", "green"), steps=(1,))


def fullness(title: str, description: str, query: str) -> Figure:
    return Figure(title, description, query, "percentunit", LOWER_IS_BETTER, (0.7, 0.85))


def delay(title: str, description: str, query: str, steps: tuple[float, float]) -> Figure:
    return Figure(title, description, query, "s", LOWER_IS_BETTER, steps, blank="idle")


def processes(component: str) -> dict[str, list[Graph]]:
    def graph(title: str, description: str, query: str, unit: str = "short") -> Graph:
        return Graph(title, description, by_replica(of_replicas(component, query)), unit)

    lag = quantile(0.99, "fleetfire_event_loop_lag_seconds", EACH)
    cpu = "rate(process_cpu_seconds_total[$__rate_interval])"
    reconnects = per_minute("fleetfire_broker_reconnects_total", EACH)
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


ROOM_CAP = fullness(
    "Room cap used", "Of MAX_ROOMS.", share("sum(fleetfire_rooms)", "max(fleetfire_rooms_limit)")
)
MOVE_TIME = delay(
    "Move time, p95", "From a gateway's reading a move to its answer.", quantile(0.95, COMMANDS), (0.1, 0.5)
)
AI_WAIT = delay(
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
    LOWER_IS_BETTER,
    (0.6, 0.8),
)
ROOMS_BY_PHASE = Graph(
    "Rooms by phase", "Live rooms.", {"{{phase}}": total("fleetfire_rooms", "phase")}, stacked=True
)
MOVE_TIMES = Graph(
    "Move time",
    "From a gateway's reading a move to its answer, retries included.",
    percentiles(COMMANDS),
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
