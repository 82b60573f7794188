"""Hosts whose clocks are wrong, and a gateway whose link to NATS is slow."""

import asyncio
from contextlib import AsyncExitStack, closing

import pytest

from devtools import RAISED_LIMITS, Cluster, eventually
from devtools.relay import Relay
from fleetfire.clock import now
from tests.resilience.scenes import replica_serving
from tests.wire import Table

FIVE_MINUTES = 300
TURN_MS = 60_000
WARNING = "clock differs from the others'"


def skew_of(process):
    return process.metric("fleetfire_clock_skew_seconds")


async def test_wrong_clocks_are_reported_and_cost_no_game_when_replicas_stop_or_die(tmp_path):
    # With no grace, nothing but the shared clock stands between a wrong one and the deadlines.
    cluster = Cluster(gateways=2, settings=RAISED_LIMITS | {"RECOVERY_GRACE_SECONDS": 0}, directory=tmp_path)
    async with AsyncExitStack() as stack:
        stack.enter_context(cluster)
        table = await stack.enter_async_context(Table(*cluster.urls))
        [right] = cluster.rooms
        games = [await table.battle(turnSeconds=TURN_MS / 1000) for _ in range(2)]
        ahead, behind = (
            cluster.add("rooms").skew_clock(FIVE_MINUTES),
            cluster.add("rooms").skew_clock(-FIVE_MINUTES),
        )
        off = cluster.add("gateway").skew_clock(-FIVE_MINUTES)
        wrong = [ahead, behind, off]
        for process in wrong:
            process.start(wait=False)
        await eventually(lambda: all(WARNING in process.log for process in wrong))
        assert [skew_of(process) for process in wrong] == pytest.approx([FIVE_MINUTES] * 3, abs=1)
        assert (skew_of(right), WARNING in right.log) == (0, False)

        served_by = set()
        while not served_by >= {ahead, behind}:
            games.append(await table.battle(turnSeconds=TURN_MS / 1000))
            served_by.add(replica_serving(cluster, games[-1][0].code))
        async with Table(off.url) as elsewhere:
            games[0] = await elsewhere.resume(games[0][0]), games[0][1]
            # The replica that is ahead inherits every room.
            for cell, leave in (("A1", right.stop), ("A2", behind.kill)):
                await asyncio.to_thread(leave)
                await asyncio.gather(*(trade_shots(table, *game, cell) for game in games))
            welcome = (await table.resume(games[1][0])).welcome

    assert abs(welcome["now"] - now()) < TURN_MS
    for _, guest in games:
        assert not {"FINISHED", "CLOSED"} & set(guest.story)
        assert all(abs(event["at"] - now()) < 2 * TURN_MS for event in guest.events)
    assert [process.log.count(WARNING) for process in wrong] == [1, 1, 1]


async def trade_shots(table, host, guest, cell):
    await table.shoot(host, guest, cell)
    await table.shoot(guest, host, cell)


async def test_slow_link_to_nats_is_charged_to_nobody_and_is_no_skew(tmp_path):
    cluster = Cluster(settings=RAISED_LIMITS | {"RECOVERY_GRACE_SECONDS": 0}, directory=tmp_path)
    link, [gateway] = Relay(cluster.nats.port), cluster.gateways
    gateway.use_nats([f"nats://127.0.0.1:{link.port}"])
    with closing(link), cluster:
        async with Table(cluster.url) as table:
            host, guest = await table.pair(turnSeconds=1)
            await host.command("READY")
            # The way there and back is longer than a turn.
            link.slow(0.9)
            await guest.command("READY")
            await table.shoot(host, guest, "A1")

            # The guest does not move, and that still loses.
            await host.find("FINISHED", winner="host", reason="timed_out")
            assert skew_of(gateway) == skew_of(cluster.rooms[0]) == 0
            link.mend()
