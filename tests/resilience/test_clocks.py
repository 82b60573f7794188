"""Hosts whose clocks are wrong, and a gateway whose link to NATS is slow."""

import asyncio
import re
from contextlib import asynccontextmanager, suppress

import pytest

from devtools import RAISED_LIMITS, Cluster, eventually
from fleetfire.clock import now
from tests.resilience.scenes import replica_serving
from tests.wire import Table

FIVE_MINUTES = 300
TURN_MS = 60_000
SKEWED = """
import time, types, fleetfire.clock, fleetfire_cli.main
fleetfire.clock.time = types.SimpleNamespace(time_ns=lambda: time.time_ns() + {seconds} * 10**9)
fleetfire_cli.main.main()
"""
WARNING = "clock differs from the others'"


def skew(process, seconds):
    """From its next start on."""
    assert process.command[1] == "-m"
    process.command[1:3] = ["-c", SKEWED.format(seconds=seconds)]
    return process


def skew_of(process):
    return float(re.search(r"^fleetfire_clock_skew_seconds (.+)", process.metrics(), re.MULTILINE)[1])


async def test_wrong_clocks_are_reported_and_cost_no_game_when_replicas_stop_or_die(tmp_path):
    # With no grace, nothing but the shared clock stands between a wrong one and the deadlines.
    cluster = Cluster(gateways=2, settings=RAISED_LIMITS | {"RECOVERY_GRACE_SECONDS": 0}, directory=tmp_path)
    async with running(cluster), Table(*cluster.urls) as table:
        [right] = cluster.rooms
        games = [await table.battle(turnSeconds=TURN_MS / 1000) for _ in range(2)]
        ahead, behind = skew(cluster.add("rooms"), FIVE_MINUTES), skew(cluster.add("rooms"), -FIVE_MINUTES)
        off = skew(cluster.add("gateway"), -FIVE_MINUTES)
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


@asynccontextmanager
async def running(cluster):
    """It starts and stops in a thread, so that this loop can serve a link meanwhile."""
    await asyncio.to_thread(cluster.__enter__)
    try:
        yield
    finally:
        await asyncio.to_thread(cluster.__exit__)


class SlowLink:
    """A TCP proxy on loopback that delays all that it carries, by `seconds` each way."""

    def __init__(self, port):
        self.seconds = 0
        self._port = port

    async def serve(self, reader, writer):
        with suppress(OSError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
            await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))

    async def _carry(self, reader, writer):
        loop, due = asyncio.get_running_loop(), 0
        with suppress(OSError):
            while data := await reader.read(65536):
                due = max(due + 1e-6, loop.time() + self.seconds)
                loop.call_at(due, lambda data=data: writer.is_closing() or writer.write(data))
        writer.close()


async def test_slow_link_to_nats_is_charged_to_nobody_and_is_no_skew(tmp_path):
    cluster = Cluster(settings=RAISED_LIMITS | {"RECOVERY_GRACE_SECONDS": 0}, directory=tmp_path)
    link, [gateway] = SlowLink(cluster.nats.port), cluster.gateways
    async with await asyncio.start_server(link.serve, "127.0.0.1", 0) as listener:
        address = f"nats://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        gateway.command[gateway.command.index("--nats") + 1] = address
        async with running(cluster), Table(cluster.url) as table:
            host, guest = await table.pair(turnSeconds=1)
            await host.command("READY")
            # The way there and back is longer than a turn.
            link.seconds = 0.9
            await guest.command("READY")
            await table.shoot(host, guest, "A1")

            # The guest does not move, and that still loses.
            await host.find("FINISHED", winner="host", reason="timed_out")
            assert skew_of(gateway) == skew_of(cluster.rooms[0]) == 0
            link.seconds = 0
