"""The store is full, or holds a bad entry. All on real processes."""

import asyncio
import json
from contextlib import asynccontextmanager

import nats
import pytest

from devtools import RAISED_LIMITS, Cluster, Prometheus, eventually, filling
from devtools.nats import SHIPPED_VERSION, nats_program
from devtools.probes import fetch
from tests.cli.test_admin import admin
from tests.resilience.scenes import until_past
from tests.wire import Table, problem

SETTINGS = RAISED_LIMITS | {"RECOVERY_GRACE_SECONDS": 1, "REAPER_INTERVAL_SECONDS": 0.3}


@pytest.fixture
def small(tmp_path):
    cluster = Cluster(settings=SETTINGS, directory=tmp_path)
    cluster.nats.jetstream["max_file_store"] = "4MB"
    cluster.nats.command[0] = nats_program(SHIPPED_VERSION)
    with cluster:
        yield cluster


@pytest.fixture
async def table(small):
    async with Table(small.url) as table:
        yield table


@asynccontextmanager
async def jetstream(cluster):
    async with await nats.connect(cluster.nats.url) as client:
        yield client.jetstream()


async def test_store_that_fills_raises_its_alert_before_anyone_is_refused(small, table):
    def shown(query):
        return [value for _, value in prometheus.query(query)]

    with Prometheus(small.services, interval_ms=100, directory=small.directory) as prometheus:
        prometheus.wait_scraped()
        for _ in range(20):
            await table.create()
        for rooms in range(21, 40):
            await table.create()
            await eventually(lambda rooms=rooms: shown("fleetfire_store_reserve_bytes") > [rooms * 120_000])
            if shown('ALERTS{alertname="FleetfireStoreNearlyFull", alertstate="firing"}'):
                break
        assert rooms > 21
        await table.create()


async def test_small_store_refuses_new_rooms_in_words_and_every_game_under_way_finishes(table):
    games = []
    while (answer := await table.http.post("/api/v2/rooms", json={})).status_code == 201:
        games.append(
            (await table.sit(ticket := answer.json()), await table.sit(await table.join(ticket["roomCode"])))
        )
        assert len(games) < 40
    assert problem(answer) == (409, "room-cap")
    assert "storage is nearly full" in answer.json()["detail"]

    async def play(host, guest):
        for seat in (host, guest):
            await seat.command("READY")
        await table.play(host, guest, winner=guest)
        await host.find("FINISHED", winner="guest", reason="sunk")
        await host.command("LEAVE")

    assert len(games) > 20
    await asyncio.gather(*(play(*game) for game in games))
    await table.create()
    assert (await table.replay(games[0][0].ticket))[-1]["type"] == "CLOSED"


async def test_store_that_another_user_has_filled_is_our_outage_and_heals(small, table):
    [rooms], [gateway] = small.rooms, small.gateways
    doomed, _ = await table.battle()
    mover, waiter = await table.battle(turnSeconds=4)
    async with jetstream(small) as other_user:
        assert await filling.fill(other_user)
        await mover.send("FIRE", id=2, cells=["A1"])
        await eventually(lambda: not rooms.ready and not gateway.ready)
        assert rooms.metric("fleetfire_store_writable") == 0
        assert rooms.alive and fetch(rooms.ops_port, "/readyz")[0] == 503

        code, out, _ = await admin("close", doomed.code, "--nats", small.nats.url)
        assert (code, out) == (0, f"Room {doomed.code} is closed.\n")
        await doomed.find("CLOSED", reason="operator")

        await until_past(waiter.events[-1]["next"]["deadline"])
        [line] = [json.loads(line) for line in rooms.log.splitlines() if "takes no writes" in line]
        assert "insufficient resources" in line["reason"]
        await other_user.delete_stream(filling.STREAM)

    await waiter.defend("A1")
    assert await mover.result() == {"outcome": "HIT"}
    await asyncio.to_thread(small.wait_ready)
    assert rooms.metric("fleetfire_store_writable") == 1


async def test_bad_entries_harm_their_own_rooms_alone(small, table):
    [rooms], url = small.rooms, ("--nats", small.nats.url)
    cut, _ = await table.battle()
    await table.http.post("/api/v2/matches", json={"game": "line"})
    async with jetstream(small) as writer:
        opening = await writer.get_msg(
            "fleetfire-stream-rooms", 1, subject=f"fleetfire.stream.rooms.{cut.code}", next=True
        )
        no_rules = opening.data.replace(cut.code.encode(), b"BAD222").replace(
            b'\\"size\\":10', b'\\"size\\":0'
        )
        for key, data in {
            f"rooms.{cut.code}": opening.data[:200],
            "rooms.BAD222": no_rules,
            "rooms.n\u00f6t=ours": b"?",
            "closed.junk": b"junk",
            "cap.n\u00f6t=ours": b"\xff",
            "shares.junk": b"junk",
            "matches.line": b"junk",
        }.items():
            await writer.publish(f"fleetfire.stream.{key}", data)

    late, _ = await table.battle(turnSeconds=1)
    await late.find("FINISHED", reason="timed_out")
    await late.command("LEAVE")
    assert (await table.http.post("/api/v2/matches", json={"game": "line"})).status_code == 201
    await eventually(lambda: rooms.metric("fleetfire_rooms_damaged") == 2)
    assert "damaged" in (await table.http.get(f"/api/v2/rooms/{cut.code}")).json()["detail"]

    code, out, err = await admin("list", "--json", *url)
    damaged = {room["roomCode"] for room in json.loads(out) if room["phase"] == "damaged"}
    assert (code, damaged, err) == (0, {cut.code, "BAD222"}, "Left out: 1 keys that are no room's.\n")
    assert rooms.log.count("a room is damaged") == 2
    for room in damaged:
        assert (await admin("close", room, *url))[0] == 0
    await eventually(lambda: rooms.metric("fleetfire_rooms_damaged") == 0)
    assert small.nats.streams()["fleetfire-stream-closed"]["state"]["messages"] == 0
