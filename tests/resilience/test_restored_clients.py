"""NATS goes back to an older copy under running games. A restore takes a while, so they share one."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from devtools import RAISED_LIMITS, Cluster, eventually
from fleetfire import Player, Refused, Server
from fleetfire import Table as Tally
from tests.lib.client.playing import HASTY, SMALL, in_reading_order, until
from tests.lib.client.proxy import Proxy
from tests.resilience.copies import restore, take_copy
from tests.wire import Table


class Paced(Player):
    """Plays two rounds, but holds its fire at each of `stops`: a round, and a count of shots."""

    def __init__(self, connection, stops):
        super().__init__(connection, in_reading_order, rounds=2)
        self.stops, self.is_stopped, self.restores = stops, False, 0

    def notice(self, event):
        self.restores += event.type == "RESTORED"

    async def move(self):
        await eventually(self._may_fire)
        return await super().move()

    def _may_fire(self):
        self.is_stopped = (self.table.round.number, len(self.table.view.shots)) in self.stops
        return not self.is_stopped

    async def go_to(self, stop):
        self.stops, self.is_stopped = [stop], False
        await eventually(lambda: self.is_stopped)


class Stage:
    """Each scene runs up to the copy, then up to the restore, and then to its end."""

    def __init__(self, cluster, scenes):
        self.cluster = cluster
        self._everyone = asyncio.Barrier(scenes + 1)

    async def _step(self):
        await self._everyone.wait()
        await self._everyone.wait()

    copy = restore = _step

    async def run(self):
        for step in (take_copy, restore):
            await self._everyone.wait()
            await asyncio.to_thread(step, self.cluster)
            await self._everyone.wait()


async def follow(connection, tally):
    async for event in connection:
        tally.apply(event)


async def players_and_a_spectator_go_back_to_an_earlier_round(stage, server, ai=None):
    ticket = await server.create(rules=SMALL, verified=True, watchable=True, ai=ai)
    async with AsyncExitStack() as stack, asyncio.TaskGroup() as group:
        host = Paced(await stack.enter_async_context(server.connect(ticket)), stops=[(1, 2)])
        playing = group.create_task(host.play())
        if not ai:
            seat = await stack.enter_async_context(server.connect(await server.join(ticket.room_code)))
            group.create_task(Paced(seat, stops=[]).play())
        group.create_task(
            follow(await stack.enter_async_context(server.watch(ticket.room_code)), seen := Tally())
        )
        await host.go_to((1, 2))
        await stage.copy()
        await host.go_to((2, 1))
        host.stops.append((1, 2))
        await stage.restore()
        await eventually(lambda: host.restores)
        assert (host.table.round.number, len(host.table.view.shots)) == (1, 2)
        host.stops = []
        await playing
        await host.connection.leave()
    replay = await server.replay(ticket)
    assert [result.reason for result in host.table.results] == ["sunk", "sunk"]
    assert all(event.honest for event in replay if event.type == "REVEALED")
    assert (seen.n, seen.results, host.restores) == (len(replay), host.table.results, 1)


async def the_ai_goes_back_too(stage, server):
    await players_and_a_spectator_go_back_to_an_earlier_round(stage, server, ai="easy")


async def fleets_placed_since_the_copy_are_placed_again(stage, server):
    ticket = await server.create(rules=SMALL, verified=True)
    other = await server.join(ticket.room_code)
    await stage.copy()
    async with server.connect(ticket) as one, server.connect(other) as two, asyncio.TaskGroup() as group:
        host = Paced(one, stops=[(1, 1)])
        group.create_task(host.play())
        group.create_task(Paced(two, stops=[]).play())
        await host.go_to((1, 1))
        exposed = host.table.round.placed["host"]
        await stage.restore()
        await eventually(lambda: host.restores and host.table.round.placed.get("host"))
        assert host.table.round.placed["host"] != exposed
        host.stops = []
    assert [result.reason for result in host.table.results] == ["sunk", "sunk"]


async def a_client_that_was_away_finds_the_room_grown_past_it(stage, server):
    ticket = await server.create()
    async with (
        Proxy(stage.cluster.url) as proxy,
        Server(proxy.url, timing=HASTY) as distant,
        distant.connect(ticket) as host,
        server.connect(await server.join(ticket.room_code)) as guest,
    ):
        await stage.copy()
        lost = await host.chat("lost")
        await until(guest, "CHATTED")
        proxy.go_down()
        await eventually(lambda: not host.connected)
        resigning, chatting = asyncio.create_task(host.resign()), asyncio.create_task(host.chat("kept"))
        await stage.restore()
        await until(guest, "RESTORED")
        while (await guest.chat("new")).n <= lost.n:
            pass
        proxy.come_back()

        with pytest.raises(Refused, match="moves were lost"):
            await resigning
        kept = await chatting
        told = [await anext(host) for _ in range(kept.n + 1)]
        assert [event.type for event in told[:2]] == ["RESTORED", "OPENED"]
        assert {event.text for event in told if event.type == "CHATTED"} == {"new", "kept"}


async def a_room_or_a_seat_from_after_the_copy_is_gone(stage, server):
    old = await server.create()
    await stage.copy()
    async with (
        server.connect(await server.create()) as host,
        server.connect(await server.join(old.room_code)) as guest,
    ):
        await stage.restore()
        with pytest.raises(Refused, match="no longer has this room"):
            await until(host, "CLOSED")
        with pytest.raises(Refused, match="from before you joined"):
            await until(guest, "CLOSED")
    await server.join(old.room_code)


async def an_answer_on_its_way_is_not_taken_for_another_shot(stage, _):
    async with Table(stage.cluster.url) as table:
        host, guest = await table.battle()
        await host.fire("A1")
        await stage.copy()
        await guest.defend("A1")
        await table.shoot(guest, host, "J1")
        await host.fire("J10")
        await guest.find("FIRED", cells=["J10"])
        answering = asyncio.create_task(answer_in_the_outage(stage.cluster, guest))
        await stage.restore()
        await answering
        assert await guest.close_code() == 1011
        resumed = await table.sit(guest.ticket)
        assert "REPORTED" not in resumed.story


async def answer_in_the_outage(cluster, guest):
    await eventually(lambda: not cluster.nats.running or not cluster.gateways[0].ready)
    await guest.offer("REPORT", id=guest.last_id + 1, results=[{"outcome": "MISS"}])


async def a_socket_that_the_copy_does_not_know_may_come_back(stage, _):
    async with Table(stage.cluster.url) as table:
        old = await table.sit(await table.create())
        await stage.copy()
        new = await table.resume(old)
        await stage.restore()
        assert await new.close_code() == 1011
        await (await table.resume(new)).command("READY")


SCENES = [
    players_and_a_spectator_go_back_to_an_earlier_round,
    the_ai_goes_back_too,
    fleets_placed_since_the_copy_are_placed_again,
    a_client_that_was_away_finds_the_room_grown_past_it,
    a_room_or_a_seat_from_after_the_copy_is_gone,
    an_answer_on_its_way_is_not_taken_for_another_shot,
    a_socket_that_the_copy_does_not_know_may_come_back,
]


@pytest.fixture
def own_cluster(tmp_path):
    with Cluster(ai=1, settings=RAISED_LIMITS, directory=tmp_path) as cluster:
        yield cluster


async def test_every_client_goes_on_from_the_restored_position(own_cluster):
    stage = Stage(own_cluster, len(SCENES))
    async with (
        Server(own_cluster.url, timing=HASTY) as server,
        asyncio.timeout(90),
        asyncio.TaskGroup() as group,
    ):
        group.create_task(stage.run())
        for scene in SCENES:
            group.create_task(scene(stage, server))
    assert "earlier copy" in own_cluster.ai[0].log
