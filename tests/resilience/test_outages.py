"""NATS or a rooms replica fails without warning."""

import asyncio

import pytest

from devtools import eventually
from fleetfire_gateway import uplink
from tests.resilience.scenes import replica_serving, until_past
from tests.wire import problem


def revive(process):
    process.thaw()
    if not process.running:
        process.start()


@pytest.mark.parametrize("fault", ["kill", "freeze"])
async def test_services_outlive_nats_and_charge_nobody_for_its_absence(deployment, table, fault):
    pids = [service.pid for service in deployment.services]
    v1_host, v1_guest = await table.battle_v1()
    host, guest = await table.battle()
    _, clocked = await table.battle(turnSeconds=3)
    getattr(deployment.nats, fault)()
    await v1_host.fire("A1")
    await host.send("FIRE", id=2, cells=["A1"])

    assert problem(await table.http.get(f"/api/v2/rooms/{host.code}")) == (503, "unavailable")
    await eventually(lambda: not any(service.ready for service in deployment.services))
    assert all(service.alive for service in deployment.services)
    await until_past(clocked.events[-1]["next"]["deadline"])
    await asyncio.to_thread(revive, deployment.nats)
    await asyncio.to_thread(deployment.wait_ready)

    await v1_guest.defend("A1")
    await guest.defend("A1")
    assert await v1_host.result() == await host.result() == {"outcome": "HIT"}
    assert [event["type"] for event in await table.replay(host.ticket)].count("FIRED") == 1
    against_ai = await table.sit(await table.create(ai="easy"))
    await against_ai.find("READIED", seat="guest")
    await against_ai.command("LEAVE")

    finished = await clocked.find("FINISHED", winner="guest", reason="timed_out")
    extended = clocked.events[-2]
    assert extended["type"] == "EXTENDED"
    assert extended["at"] + 3000 <= extended["next"]["deadline"] <= finished["at"]
    assert [service.pid for service in deployment.services] == pids


@pytest.mark.parametrize("fault", ["kill", "freeze"])
async def test_deadline_fires_once_though_the_replica_that_set_it_has_failed(deployment, table, fault):
    host, guest = await table.battle(turnSeconds=2)
    deadline = guest.events[-1]["next"]["deadline"]
    setter = replica_serving(deployment, host.code)
    getattr(setter, fault)()

    assert (await host.find("FINISHED", winner="guest", reason="timed_out"))["at"] >= deadline

    if fault == "freeze":
        # It wakes with the deadline still in its cache, and is left to serve the room alone.
        setter.thaw()
        await asyncio.to_thread(setter.wait_ready)
        next(replica for replica in deployment.rooms if replica is not setter).freeze()
    await host.command("CHAT", text="Already?")
    assert [event["type"] for event in await table.replay(host.ticket)].count("FINISHED") == 1


async def test_long_outage_sends_v2_players_elsewhere_and_keeps_v1_players(nats_node, serve, monkeypatch):
    monkeypatch.setattr(uplink, "CUT_OFF_SECONDS", 1)
    table = await serve(nats=nats_node.url)
    v1_seats, (host, guest) = await table.battle_v1(), await table.battle()
    nats_node.kill()
    assert (await host.close_code(), await guest.close_code()) == (1013, 1013)

    monkeypatch.undo()
    await asyncio.to_thread(nats_node.start)

    assert await table.shoot(*v1_seats, "A1") == {"outcome": "HIT"}
    assert await table.shoot(await table.resume(host), await table.resume(guest), "A1") == {"outcome": "HIT"}


async def test_rooms_that_nats_has_lost_close_and_new_ones_work(nats_node, serve):
    table = await serve(nats=nats_node.url)
    host, _ = await table.battle()
    nats_node.kill()
    nats_node.wipe()
    await asyncio.to_thread(nats_node.start)

    assert await host.close_code() == 4004
    await table.shoot(*await table.battle(), "A1")
