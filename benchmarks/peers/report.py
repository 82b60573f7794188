"""The figures, with the method and what each peer leaves undone."""

import json
import os
import platform
import re
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from benchmarks.peers import node_legs, postgres
from benchmarks.peers.figures import Figures, Spread
from benchmarks.peers.run import MEMORY_BASE_SHARE, Plan
from devtools import find_program
from devtools.nats import version_of

ABOUT = {
    "fleetfire": (
        "A gateway, a rooms replica and one NATS node with file storage; metrics on, rate limits raised but "
        "still counted. A shot is 2 frames in, 2 refereed and stored records, and 4 frames out. NATS syncs "
        "to disk at its default interval, not for each record, and nothing is replicated."
    ),
    "serve": (
        "`fleetfire serve --data`: the same services in one process, on the embedded SQLite store, with the "
        "same frames and records."
    ),
    "relay": (
        "One FastAPI process on uvicorn and uvloop that checks each frame with pydantic and passes it on: "
        "2 frames in, 2 out. It has no rules, turns, seat tokens, rate limits, metrics, storage or resuming, "
        "and cannot run as two processes."
    ),
    "colyseus": (
        "A room with no state and no patch timer that passes messages on: 2 frames in, 2 out. This room "
        "checks no message, and has no rules, turns, rate limits, metrics, storage or resuming; a crash ends "
        "its games. It uses the default ws transport with its native add-ons. The uWebSockets.js transport, "
        "which is not on npm, may be faster."
    ),
    "boardgame": (
        "A boardgame.io game in memory, with a compact state, undo off and WebSockets only. It checks "
        "credentials, turns and rules, keeps a log, and hides fleets with playerView. The server holds both "
        "fleets and answers for the defender, so a shot is one move: 1 frame in, 2 out. It writes nothing to "
        "disk, so a crash ends its games, and it has no rate limits or metrics. A finished game is followed "
        "by a new match from the lobby, on the same sockets."
    ),
    "boardgame-pg": (
        "The same game on the bgio-postgres adapter, with its default pool. It tells the players of a move "
        "before it stores it. Postgres has its defaults but for synchronous_commit=off, since NATS does not "
        "wait for the disk either. The CPU of all its processes is counted, and the memory of the first."
    ),
}


def method(plan: Plan) -> list[str]:
    lines = [
        f"{plan.rooms} rooms of two sockets play classic games with random shots, each fired as soon as the "
        f"last is answered, on loopback and without compression. After a warm-up of {plan.warm_up_seconds:g} "
        f"s each, the legs take turns: {plan.repeats} repeats of {plan.seconds:g} s, in new rooms on the "
        "same servers. Node runs with NODE_ENV=production.",
        "CPU is the user and system time of every server process, from a turn's first shot to its last "
        "answer. It leaves out the players, and the opening and closing of rooms around the turn; starting "
        "the next game within a turn is counted. Each ratio is taken within one repeat. Figures are medians, "
        "with the range in brackets. In every turn, the players' count of shots equalled the server's.",
        "Latency is from a shot to its result, over all repeats. Flat out, it is mostly queueing. Each leg's "
        "players are one process on the same machine, so they bound its shots a second and add to its "
        "latency.",
    ]
    if plan.memory_rooms:
        lines.append(
            f"Memory is the growth in resident size when {plan.memory_rooms} rooms, ready for a first shot, "
            f"join {round(plan.memory_rooms * MEMORY_BASE_SHARE)} on new servers. It is measured once, "
            "includes the room and any garbage not yet collected, and leaves out the kernel's buffers."
        )
    return lines


def machine(plan: Plan) -> dict[str, str]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    facts = {
        "CPU": f"{len(os.sched_getaffinity(0))} × {model[1] if model else platform.machine()}",
        "Python": platform.python_version(),
    }
    if "fleetfire" in plan.legs:
        facts["NATS"] = ".".join(map(str, version_of(find_program("nats-server"))))
    if set(plan.legs) & set(node_legs.LEGS):
        facts |= node_legs.versions()
    if "boardgame-pg" in plan.legs:
        facts["Postgres"] = postgres.version()
    return facts


def print_json(plan: Plan, results: Mapping[str, Figures]) -> None:
    legs = {name: asdict(figures) | {"about": ABOUT[name]} for name, figures in results.items()}
    report = {"plan": asdict(plan), "machine": machine(plan), "method": method(plan), "legs": legs}
    print(json.dumps(report, indent=2))


def print_table(plan: Plan, results: Mapping[str, Figures]) -> None:
    columns = [_column(figures) for figures in results.values()]
    table = Table("", box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for name in results:
        table.add_column(name, justify="right")
    for label in columns[0]:
        table.add_row(label, *(column[label] for column in columns))
    console = Console(markup=False, highlight=False, width=120)
    console.print(table)
    for name, figures in results.items():
        if len(figures.cpu_us_per_shot_by_process) > 1:
            console.print(f"{name}, µs a shot: {_split(figures.cpu_us_per_shot_by_process)}")
            if figures.kb_per_socket_by_process:
                console.print(f"{name}, KB a socket: {_split(figures.kb_per_socket_by_process)}")
    facts = ", ".join(f"{name} {value}" for name, value in machine(plan).items())
    for paragraph in [facts, *method(plan), *(f"{name}: {ABOUT[name]}" for name in results)]:
        console.print(f"\n{paragraph}")


def _column(figures: Figures) -> dict[str, str]:
    column = {"CPU, µs a shot": _spread(figures.cpu_us_per_shot, ",.0f")}
    column |= {f"× {name}": _spread(ratio, ".2f") for name, ratio in figures.times.items()}
    column["Shots a second"] = _spread(figures.shots_per_second, ",.0f")
    column["Cores busy"] = f"{figures.cores_busy:.2f}"
    column |= {f"{name}, ms": f"{value:.1f}" for name, value in figures.latency_ms.items()}
    if figures.kb_per_socket_by_process:
        column["KB a socket"] = f"{sum(figures.kb_per_socket_by_process.values()):.1f}"
    return column | {"Shots played": f"{figures.shots:,}"}


def _spread(spread: Spread, form: str) -> str:
    return f"{spread.median:{form}}\n({spread.least:{form}}-{spread.most:{form}})"


def _split(by_process: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value:.1f}" for name, value in by_process.items())
