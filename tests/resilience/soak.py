"""Thousands of rooms of every ending, in waves. After each, what every process and NATS still hold.

    python -m tests.resilience.soak [--waves 6] [--rooms 600]

It runs on Linux, where a process can report its memory.
"""

import argparse
import asyncio

from prometheus_client.parser import text_string_to_metric_families
from rich.console import Console
from rich.table import Table

from devtools import Cluster, Fleetfire, eventually
from tests.resilience.endings import SETTINGS, entries_for_rooms, run_rooms

# A sweep or a probe may be under way at any one reading, so the least of several counts.
READINGS = 5
PAUSE_SECONDS = 0.3
# The rate limits keep their entries for a minute.
AGEING_SECONDS = 90


def gauges(service: Fleetfire) -> dict[str, float]:
    families = text_string_to_metric_families(service.metrics())
    return {sample.name: sample.value for family in families for sample in family.samples}


async def levels(cluster: Cluster) -> list[str]:
    readings: dict[Fleetfire, list[dict[str, float]]] = {service: [] for service in cluster.services}
    for _ in range(READINGS):
        await asyncio.sleep(PAUSE_SECONDS)
        for service, taken in readings.items():
            taken.append(gauges(service))

    def least(service: Fleetfire, name: str) -> float:
        return min(reading[name] for reading in readings[service])

    clients = cluster.nats.monitor("/connz")["connections"]
    storage = cluster.nats.monitor("/jsz")
    return [
        *(
            f"{least(service, 'process_resident_memory_bytes') / 1e6:.1f}"
            f" / {least(service, 'fleetfire_tasks'):.0f} / {least(service, 'process_open_fds'):.0f}"
            for service in cluster.services
        ),
        " ".join(str(count) for count in sorted(client["subscriptions"] for client in clients)),
        f"{storage['messages']} / {storage['bytes']}",
    ]


async def soak(cluster: Cluster, waves: int, rooms: int) -> Table:
    names = [service.name for service in cluster.services]
    caption = "Each process: resident MB / tasks / open files. NATS: entries / bytes."
    table = Table("Rooms", *names, "Subscriptions of each", "NATS", caption=caption)
    table.add_row("0", *await levels(cluster))
    for wave in range(1, waves + 1):
        await run_rooms(cluster.urls, rooms)
        await eventually(lambda: not any(entries_for_rooms(cluster.nats).values()))
        table.add_row(str(wave * rooms), *await levels(cluster))
    await eventually(lambda: cluster.nats.monitor("/jsz")["messages"] == 0, timeout=AGEING_SECONDS)
    table.add_row("A minute on", *await levels(cluster))
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--waves", type=int, default=6)
    parser.add_argument("--rooms", type=int, default=600, help="in each wave")
    arguments = parser.parse_args()
    with Cluster(gateways=2, rooms=2, ai=1, settings=SETTINGS) as cluster:
        Console(width=160).print(asyncio.run(soak(cluster, arguments.waves, arguments.rooms)))


if __name__ == "__main__":
    main()
