"""One function for each target. Its docstring is the heading of its figures."""

import asyncio
import math
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from benchmarks.meter import Reading
from benchmarks.scale.console import console_costs
from benchmarks.scale.figures import Figure, all_of, at_most, faults, within
from benchmarks.scale.rig import Window, deployment, measure, meter_of, play
from benchmarks.scale.sleep import costs
from benchmarks.scale.store import growth, sizes
from fleetfire.settings import Settings
from fleetfire_cli.load.engine import Load
from fleetfire_cli.load.plan import Plan

_CROWD_ROOMS = 5000
_CROWD_INTERVAL = 5
# A shot is two commands. Unbatched, each is a request, an append, its receipt and a push to two gateways.
_MESSAGES_PER_SHOT = 10
_EVEN_SPREAD = 1.25
_FOUR_AGAINST_ONE = 1.3


@dataclass(frozen=True)
class Size:
    """Shares of each scenario's rooms and of its measured time."""

    of_rooms: float = 1
    of_time: float = 1

    def rooms(self, full: int) -> int:
        return max(round(full * self.of_rooms), 1)

    def seconds(self, full: float) -> float:
        return full * self.of_time


def unloaded(size: Size) -> Iterator[Figure]:
    """One room alone, with a shot every 0.125 s."""
    with deployment() as cluster:
        # Each seat sends eight frames a second, of the ten that it may.
        report = play(Load(Plan(servers=(cluster.url,), rooms=1, interval=0.125, duration=size.seconds(20))))
    yield from faults(report)
    # The generator's timers are good to a millisecond only, which is too coarse here.
    latency = report.latency_from_sent_ms
    yield at_most("Shot sent to result, p50", latency.p50 if latency else None, 3, "ms", digits=2)
    if latency:
        yield Figure("Shot sent to result, p99", f"{latency.p99:.2f} ms")


def sockets(size: Size) -> Iterator[Figure]:
    """A crowd on one gateway, with a shot in each room every 5 s."""
    with deployment() as cluster:
        window = measure(cluster, _crowd(cluster.url, size, size.seconds(120)))
    report, latency = window.report, window.report.latency_ms
    yield all_of("Sockets", report.sockets, 2 * report.rooms_asked)
    yield Figure(f"Shots a second, over {report.seconds:.0f} s", f"{report.shots_per_second:,.0f}")
    yield from faults(report)
    yield at_most("Shot due to result, p99", latency.p99 if latency else None, 50, "ms")
    if latency:
        yield Figure("Shot due to result, p50", f"{latency.p50:,.1f} ms")
        yield Figure("Shot due to result, longest", f"{latency.max:,.1f} ms")
    per_socket = window.growth("gateway-0") / 1000 / report.sockets if report.sockets else None
    yield at_most("Gateway memory per socket", per_socket, 50, "KB")
    for process in ("gateway-0", "rooms-0"):
        for name, share in (("p99", 0.99), ("longest", 1)):
            yield Figure(f"{process}: loop lag, {name}", f"<= {1000 * window.lag_bound(process, share):g} ms")
        collections = window.increase(process, "python_gc_collections_total", "2")
        yield Figure(f"{process}: full garbage collections", str(collections))
    yield from _cores(window)
    if lag := report.generator_lag_ms:
        yield Figure("generator: loop lag, p99", f"{lag.p99:.1f} ms")


def resume(size: Size) -> Iterator[Figure]:
    """The same crowd. Its gateway gets SIGKILL and is started again, and that start is part of the time."""
    killed_at, back, seconds = math.inf, 0, None

    def kill(_: Load) -> None:
        nonlocal killed_at
        killed_at = time.monotonic()
        cluster.gateways[0].kill()
        cluster.gateways[0].start(wait=False)

    def count(load: Load) -> None:
        nonlocal back, seconds
        if load.phase == "measuring" and seconds is None and load.tally.resumes.percentiles():
            back = load.tally.sockets
            if back == load.plan.sockets:
                seconds = time.monotonic() - killed_at
                load.stop()

    with deployment() as cluster:
        plan = _crowd(cluster.url, size, 90)
        report = play(Load(plan, on_begin=kill, on_second=count))
    yield all_of("Seats connected again and caught up", back, plan.sockets)
    yield at_most("From the kill to the last, to within 1 s", seconds, 30, "s")
    if report.reconnect_ms:
        yield Figure("A seat's time away, p50", f"{report.reconnect_ms.p50 / 1000:.1f} s")
    # Any kill drops the sockets, and leaves nobody to dial.
    expected = {kind: report.errors.pop(kind, 0) for kind in ("close-1006", "connect-failed", "close-1013")}
    yield Figure("Sockets dropped", f"{expected['close-1006']:,}")
    yield Figure("Tries before the gateway listened", f"{expected['connect-failed']:,}")
    yield Figure("Tries told to come back later", f"{expected['close-1013']:,}")
    yield from faults(report, " of any other kind")


def rooms(size: Size) -> Iterator[Figure]:
    """Few rooms against many, at one rate of shots."""
    costs = []
    for count, interval in ((size.rooms(500), 0.5), (10 * size.rooms(500), 5)):
        with deployment() as cluster:
            # A whole round of the gateway's pings, whose cost grows with the sockets.
            plan = Plan(
                servers=(cluster.url,), rooms=count, interval=interval, warm_up=5, duration=size.seconds(30)
            )
            window = measure(cluster, plan)
        costs.append(window.per_shot(window.used.cpu_seconds))
        yield from faults(window.report, f" in {count:,} rooms")
        rate = f"{window.report.shots_per_second:,.0f} a second"
        yield Figure(f"CPU per shot in {count:,} rooms, at {rate}", f"{1e6 * costs[-1]:,.0f} µs")
    yield within("Many against few", costs[1] / costs[0], 0.2)


def moves(size: Size) -> Iterator[Figure]:
    """Games of 199 shots, played in step: their first 40 against their last 40."""
    marks: list[tuple[float, Reading]] = []

    def mark(load: Load) -> None:
        if load.phase == "measuring":
            marks.append((load.tally.shots / load.plan.rooms, meter.read()))
            if load.tally.games:
                load.stop()

    with deployment() as cluster:
        meter, count = meter_of(cluster), size.rooms(200)
        plan = Plan(servers=(cluster.url,), rooms=count, interval=0.2, duration=120, lockstep=True)
        report = play(Load(plan, on_begin=mark, on_second=mark))
    yield from faults(report)
    costs = []
    for least, most in ((0, 40), (159, 199)):
        span = [(shot, reading) for shot, reading in marks if least <= shot <= most]
        if len(span) < 2 or span[0][0] == span[-1][0]:
            yield Figure(f"Shots {least} to {most}", "not reached", "played", met=False)
            return
        (first, before), (last, after) = span[0], span[-1]
        costs.append((after - before).cpu_seconds / ((last - first) * count))
        yield Figure(f"CPU per shot, shots {first:.0f} to {last:.0f}", f"{1e6 * costs[-1]:,.0f} µs")
    yield within("Last against first", costs[1] / costs[0], 0.2)


def replicas(size: Size) -> Iterator[Figure]:
    """From one gateway and one rooms replica to four of each, with a room's seats on different gateways."""
    costs = []
    for count in (1, 2, 3, 4):
        with deployment(gateways=count, rooms=count) as cluster:
            plan = Plan(servers=tuple(cluster.urls), rooms=size.rooms(500), duration=size.seconds(10))
            window = measure(cluster, plan)
        where = f"{count} of each"
        yield from faults(window.report, f" with {where}")
        messages = window.per_shot(window.after.nats_messages - window.before.nats_messages)
        yield at_most(f"{where}: NATS messages per shot", messages, _MESSAGES_PER_SHOT)
        costs.append(window.per_shot(window.used.cpu_seconds))
        yield Figure(f"{where}: CPU per shot", f"{1e6 * costs[-1]:,.0f} µs")
        if count > 1:
            # The generator deals the sockets out evenly, so only the gateways' CPU can differ.
            busy = [window.cores(gateway.name) for gateway in cluster.gateways]
            stored = "fleetfire_commit_duration_seconds_count"
            commits = [window.increase(replica.name, stored) for replica in cluster.rooms]
            for name, loads in (("gateway's CPU", busy), ("replica's commits", commits)):
                spread = max(loads) / statistics.mean(loads) if any(loads) else None
                yield at_most(f"{where}: busiest {name} to the mean", spread, _EVEN_SPREAD, digits=2)
    yield at_most("CPU per shot, four of each against one", costs[-1] / costs[0], _FOUR_AGAINST_ONE, digits=2)


def ai(size: Size) -> Iterator[Figure]:
    """One AI replica at its default delay, playing `hard` against seats that each fire every 5 s."""
    with deployment(ai=1) as cluster:
        plan = Plan(
            servers=(cluster.url,),
            rooms=size.rooms(1000),
            interval=2.5,
            ai_share=1,
            ai_level="hard",
            warm_up=10,
            duration=size.seconds(30),
        )
        window = measure(cluster, plan)
    held = min(end.metrics["ai-0"]["fleetfire_ai_seats", ""] for end in (window.before, window.after))
    yield all_of("Seats held", held, plan.rooms)
    yield from faults(window.report)
    turns, defaults = window.report.ai_turn_ms, Settings.model_construct()
    longest = defaults.ai_move_delay_ms + defaults.ai_decision_budget_ms
    yield at_most(
        "The AI's turn, p99, its delay included", turns.p99 if turns else None, longest, "ms", digits=0
    )
    if turns and (latency := window.report.latency_ms):
        yield Figure("The AI's shots a second", f"{turns.count / window.report.seconds:,.0f}")
        yield Figure("Shot due to the AI's answer, p99", f"{latency.p99:,.1f} ms")
    yield Figure("AI memory per seat", f"{window.growth('ai-0') / 1000 / plan.rooms:,.0f} KB")
    yield from _cores(window)


def _crowd(url: str, size: Size, duration: float) -> Plan:
    count = size.rooms(_CROWD_ROOMS)
    return Plan(servers=(url,), rooms=count, interval=_CROWD_INTERVAL, warm_up=5, duration=duration)


def store(size: Size) -> Iterator[Figure]:
    """The bytes that rooms store, and the cost of live rooms among many closed ones and among few."""
    yield from asyncio.run(sizes())
    yield from asyncio.run(growth(size.rooms(100_000)))


def asleep(size: Size) -> Iterator[Figure]:
    """10,000 relaxed rooms that sleep."""
    yield from costs(max(size.rooms(10_000), 20), size.seconds(10))


def console(size: Size) -> Iterator[Figure]:
    """The console beside 5,000 rooms, with a shot in each every 10 s."""
    yield from console_costs(size.rooms(_CROWD_ROOMS), 2 * _CROWD_INTERVAL, size.seconds(8))


def _cores(window: Window) -> Iterator[Figure]:
    for process in window.used.processes:
        yield Figure(f"{process}: share of a core", f"{window.cores(process):.0%}")
    yield Figure("generator: share of a core", f"{window.report.generator_cpu:.0%}")


SCENARIOS: dict[str, Callable[[Size], Iterator[Figure]]] = {
    scenario.__name__: scenario
    for scenario in (unloaded, sockets, resume, rooms, moves, replicas, ai, store, asleep, console)
}
