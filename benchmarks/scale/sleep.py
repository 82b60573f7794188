"""What rooms that sleep cost, and how soon one wakes."""

import asyncio
import statistics
import time
from collections.abc import Iterator

from benchmarks.scale.figures import Figure, all_of, at_most, faults
from benchmarks.scale.rig import deployment, measure, meter_of
from devtools import Cluster, eventually
from fleetfire import Server, Ticket
from fleetfire.protocol.events import Back
from fleetfire_cli.load.plan import Plan

_AT_ONCE = 16
# One room in this many is against the AI, which has to come, place its fleet and go.
_AI_EVERY = 10
_WAKINGS = 20
_RUNS = 3


def _entries(cluster: Cluster, name: str) -> int:
    count: int = cluster.nats_nodes[0].streams()[f"fleetfire-{name}"]["state"]["messages"]
    return count


async def _put_to_sleep(cluster: Cluster, count: int) -> list[Ticket]:
    """Returns the tickets of those against the AI."""
    numbers, against_ai = iter(range(count)), []

    async def open_rooms(server: Server) -> None:
        for number in numbers:
            if number % _AI_EVERY:
                host = await server.create(pace="relaxed")
                async with server.connect(await server.join(host.room_code)) as guest:
                    await guest.chat("Your move")
            else:
                against_ai.append(await server.create(pace="relaxed", ai="hard"))

    async with Server(cluster.url) as server:
        await asyncio.gather(*(open_rooms(server) for _ in range(_AT_ONCE)))
    await eventually(
        lambda: _entries(cluster, "stream-awake") == _entries(cluster, "queue-ai_seats") == 0, timeout=120
    )
    return against_ai


async def _wakings(cluster: Cluster, tickets: list[Ticket]) -> list[float]:
    """From dialling until the AI is back in its seat."""
    times = []
    async with Server(cluster.url) as server:
        for ticket in tickets:
            began = time.perf_counter()
            async with server.connect(ticket) as seat:
                await anext(
                    event async for event in seat if isinstance(event, Back) and event.seat == "guest"
                )
                times.append(time.perf_counter() - began)
    return times


def costs(count: int, seconds: float) -> Iterator[Figure]:
    with deployment(ai=1) as few, deployment(ai=1) as many:
        # The first rooms make what a process makes only once.
        asyncio.run(_put_to_sleep(few, count // 20))
        asyncio.run(_put_to_sleep(many, count // 20))
        before = meter_of(many).read()
        tickets = asyncio.run(_put_to_sleep(many, count))
        # A replica that starts lists every room, which is the most that sleeping ones ever cost.
        many.add("rooms").start().stop()
        many.rooms.pop()
        time.sleep(3)
        grown = (meter_of(many).read() - before).processes
        yield all_of("Rooms asleep", _entries(many, "stream-relaxed") - count // 20, count)
        for service in many.services:
            yield at_most(f"{service.name}: memory added", grown[service.name].resident_bytes / 1e6, 10, "MB")
        yield Figure("nats: memory added", f"{grown['nats'].resident_bytes / 1e6:.1f} MB")

        times = asyncio.run(_wakings(many, tickets[:_WAKINGS]))
        yield Figure("Waking, with the AI: median", f"{statistics.median(times) * 1000:.0f} ms")
        yield at_most(f"Waking, with the AI: slowest of {len(times)}", max(times) * 1000, 500, "ms", digits=0)

        ratios = []
        for _ in range(_RUNS):
            each = []
            for cluster in (many, few):
                plan = Plan(servers=(cluster.url,), rooms=200, interval=0.4, warm_up=2, duration=seconds)
                window = measure(cluster, plan)
                yield from (fault for fault in faults(window.report) if not fault.met)
                each.append(window.per_shot(window.used.cpu_seconds))
            ratios.append(each[0] / each[1])
        yield at_most(
            "CPU per shot, to that with a twentieth asleep", statistics.median(ratios), 1.1, "times", digits=2
        )
