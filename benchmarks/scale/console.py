"""What the console costs among many rooms: while nobody looks, while somebody does, and for a backup."""

import os
import secrets
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import httpx

from benchmarks.meter import Meter, Reading
from benchmarks.scale.figures import Figure, all_of, at_most, faults
from benchmarks.scale.rig import deployment, play
from devtools import Cluster, NatsNode
from devtools.nats import SHIPPED_VERSION
from devtools.services import Fleetfire
from fleetfire_cli.load.engine import Load
from fleetfire_cli.load.plan import Plan

# As the page does.
_PAUSE_SECONDS = 0.6
# Looking and not looking take turns, so that the machine's mood is the same for both.
_TURNS = 3
_COMMANDS = "fleetfire_command_duration_seconds"
# Play goes on until the backup is done, or for this long.
_BACKUP_SECONDS = 300


class _Operator:
    def __init__(self, cluster: Cluster, console: Fleetfire, token: str, connection: int) -> None:
        self._cluster = cluster
        self._connection = connection
        self._meter = Meter({each.name: each.pid for each in (console, *cluster.rooms, *cluster.nats_nodes)})
        headers = {"Authorization": f"Bearer {token}"}
        self._http = httpx.Client(base_url=console.url, headers=headers, trust_env=False, timeout=60)

    def work(self, rooms: int, seconds: float, backup: Path) -> list[Figure]:
        away: list[Reading] = []
        looking: list[Reading] = []
        answers: list[tuple[float, int]] = []
        messages, commands = 0, [self._commands()]
        with self._http:
            for _ in range(_TURNS):
                sent, before = self._messages(), self._meter.read()
                time.sleep(seconds)
                away.append(self._meter.read() - before)
                messages += self._messages() - sent
                commands.append(self._commands())
                before = self._meter.read()
                answers += self._look_for(seconds)
                looking.append(self._meter.read() - before)
                commands.append(self._commands())
        times = [took * 1000 for took, _ in answers]
        figures = [
            all_of("Rooms listed, in the shortest list", min(live for _, live in answers), rooms),
            Figure("A list: median", f"{statistics.median(times):,.0f} ms"),
            at_most(
                f"A list: slowest of {len(times)}", max(times), 2000 - _PAUSE_SECONDS * 1000, "ms", digits=0
            ),
            at_most("Nobody looks: the console's NATS messages", messages, 0, digits=0),
            at_most("Nobody looks: console, share of a core", _percent(away, "console"), 1, "%"),
        ]
        for name in away[0].processes:
            added = _percent(looking, name) - _percent(away, name)
            figures.append(Figure(f"Somebody looks: {name}, share of a core", f"{added:+.1f} %"))
        took = _admin("backup", backup, self._cluster.nats_urls[0])
        commands.append(self._commands())
        spells = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(commands)]
        for when, own in (
            ("nobody looks", spells[:-1:2]),
            ("somebody looks", spells[1::2]),
            ("a backup runs", spells[-1:]),
        ):
            mean = sum(waited for waited, _ in own) / sum(count for _, count in own)
            figures.append(Figure(f"A player's command, mean, while {when}", f"{mean * 1000:.1f} ms"))
        return [
            *figures,
            Figure("A backup during play", f"{took:.1f} s, {backup.stat().st_size / 1e6:.1f} MB"),
        ]

    def _look_for(self, seconds: float) -> Iterator[tuple[float, int]]:
        until = time.monotonic() + seconds
        while (began := time.monotonic()) < until:
            page = self._http.get("/api/rooms").raise_for_status().json()
            yield time.monotonic() - began, page["live"]
            self._http.get("/api/status").raise_for_status()
            time.sleep(_PAUSE_SECONDS)

    def _commands(self) -> tuple[float, float]:
        """The seconds that players' commands have taken so far, and their number."""
        gateway = self._cluster.gateways[0]
        return gateway.metric(f"{_COMMANDS}_sum"), gateway.metric(f"{_COMMANDS}_count")

    def _messages(self) -> int:
        [own] = self._cluster.nats_nodes[0].monitor(f"/connz?cid={self._connection}")["connections"]
        return int(own["in_msgs"] + own["out_msgs"])


def _percent(readings: list[Reading], name: str) -> float:
    return 100 * sum(each.processes[name].cpu_seconds for each in readings) / sum(r.seconds for r in readings)


def _admin(command: str, file: Path, nats: str) -> float:
    began, own = (
        time.monotonic(),
        {k: v for k, v in os.environ.items() if not k.upper().startswith("FLEETFIRE_")},
    )
    arguments = [sys.executable, "-m", "fleetfire_cli", "admin", command, str(file), "--nats", nats]
    subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL, env=own, timeout=_BACKUP_SECONDS)
    return time.monotonic() - began


def console_costs(rooms: int, interval: float, seconds: float) -> Iterator[Figure]:
    token = secrets.token_hex(16)
    with deployment() as cluster, ThreadPoolExecutor(1) as beside:
        backup, settings = cluster.directory / "backup.zip", {"ADMIN_TOKEN": token}
        with Fleetfire(
            "console", nats=cluster.nats_urls, settings=settings, directory=cluster.directory
        ) as console:
            newest = max(each["cid"] for each in cluster.nats_nodes[0].monitor("/connz")["connections"])
            operator = _Operator(cluster, console, token, newest)
            work: list[Future[list[Figure]]] = []
            duration = 2 * _TURNS * (seconds + 1) + _BACKUP_SECONDS
            plan = Plan(servers=(cluster.url,), rooms=rooms, interval=interval, warm_up=5, duration=duration)

            def begin(load: Load) -> None:
                work.append(beside.submit(operator.work, rooms, seconds, backup))
                work[0].add_done_callback(lambda _: load.stop())

            report = play(Load(plan, on_begin=begin))
            yield from faults(report)
            yield from work[0].result()
    with NatsNode(version=SHIPPED_VERSION) as empty:
        yield Figure("Restoring it", f"{_admin('restore', backup, empty.url):.1f} s")
        yield all_of("Rooms restored", empty.streams()["fleetfire-stream-cap"]["state"]["messages"], rooms)
