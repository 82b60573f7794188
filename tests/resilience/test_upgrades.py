"""Restarts with other limits, and what a later release leaves for this one to find."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest
from msgspec import Raw, msgpack
from msgspec.structs import astuple

from devtools import NatsNode, eventually
from devtools.nats import cluster_program
from fleetfire.server.broker.nats import NatsBroker
from fleetfire.server.rpc import messages
from fleetfire.server.rpc.messages import RPC_VERSION, Envelope
from fleetfire.settings import Settings
from fleetfire_cli.assembly import local_server
from fleetfire_rooms.storage.records import RECORD_VERSION, ROOM_LOG
from tests.resilience.scenes import statuses
from tests.wire import Table, problem

pytestmark = pytest.mark.usefixtures("servers")


@pytest.fixture(params=["system", "cluster"])
def any_nats(request, tmp_path):
    """NATS 2.9 and 2.10 differ in what a lowered limit does to the entries above it."""
    with NatsNode(
        directory=tmp_path, program=cluster_program() if request.param == "cluster" else None
    ) as node:
        yield node


@pytest.fixture
async def broker(nats_node):
    broker = NatsBroker(nats_node.urls)
    await broker.connect()
    yield broker
    await broker.close()


@asynccontextmanager
async def running(nats, **settings):
    async with local_server(Settings(nats=nats.url, **settings)) as url, Table(url) as table:
        yield table


async def rooms_granted(table, asked=6):
    return sum([(await table.http.post("/api/v2/rooms")).is_success for _ in range(asked)])


async def leave(table, tickets):
    for ticket in tickets:
        host = await table.sit(ticket)
        await host.command("LEAVE")
        await host.find("CLOSED")


async def test_cap_below_the_live_rooms_loses_none_and_counts_them_all(any_nats):
    async with running(any_nats, max_rooms=5) as table:
        tickets = [await table.create() for _ in range(5)]
    async with running(any_nats, max_rooms=2, reaper_interval_seconds=0.1) as table:
        assert await rooms_granted(table) == 0
        await leave(table, tickets[2:])
        assert await rooms_granted(table) == 0
        await leave(table, tickets[:1])
        assert await eventually(lambda: rooms_granted(table)) == 1
        await leave(table, tickets[1:2])


async def test_share_below_an_addresses_live_rooms_loses_none(any_nats):
    async with running(any_nats, max_rooms_per_address=5) as table:
        tickets = [await table.create() for _ in range(5)]
    async with running(any_nats, max_rooms_per_address=2) as table:
        assert await rooms_granted(table) == 0
        await leave(table, tickets)
        assert await rooms_granted(table) == 2


@pytest.mark.parametrize("limit", ["max_rooms", "max_rooms_per_address", "create_room_permits_per_minute"])
async def test_limit_on_rooms_may_be_lowered_and_raised(any_nats, limit):
    async with running(any_nats, **{limit: 3}) as table:
        assert await rooms_granted(table, asked=1) == 1
    async with running(any_nats, **{limit: 2}) as table:
        assert await rooms_granted(table) == 1
    async with running(any_nats, **{limit: 5}) as table:
        assert await rooms_granted(table) == 3


async def test_limit_on_look_ups_may_be_lowered_and_raised(nats_node):
    for limit, asked, granted in ((5, 1, 1), (2, 9, 1), (6, 9, 4)):
        async with running(nats_node, connect_permits_per_minute=limit) as table:
            assert (await statuses(table.http.get("/api/rooms/ZZZZ22") for _ in range(asked)))[404] == granted


async def test_game_goes_on_under_new_message_limits_and_timeouts(nats_node):
    async with running(nats_node) as table:
        host, guest = await table.battle()
        await table.shoot(host, guest, "A1")
        waiting = await table.create()
    changes = {"messages_per_second": 50, "message_burst": 5, "join_timeout_seconds": 0.1}
    async with running(nats_node, recovery_grace_seconds=0, **changes) as table:
        host, guest = await table.resume(host), await table.resume(guest)
        assert host.welcome["limits"] == {"messagesPerSecond": 50, "messageBurst": 5}
        assert await table.shoot(guest, host, "A1") == {"outcome": "HIT"}
        await table.until_gone(waiting["roomCode"])


async def test_newer_record_is_left_whole_for_a_replica_that_can_read_it(nats_node, broker, serve):
    table = await serve(nats=nats_node.url, reaper_interval_seconds=0.1, max_rooms=2)
    host, guest = await table.battle()
    log = broker.stream(ROOM_LOG)
    known = await log.last(host.code)
    _, revision, *_ = json.loads(known.data)
    record = [revision + 1, [known.seq], [], {}]
    newer = await log.append(host.code, json.dumps([RECORD_VERSION + 1, *record]).encode())

    await host.send("FIRE", id=2, cells=["A1"])
    look_up = asyncio.ensure_future(table.http.get(f"/api/v2/rooms/{host.code}"))
    await table.shoot(*await table.battle(), "A1")
    assert problem(await look_up) == (503, "unavailable")
    assert problem(await table.http.post("/api/rooms")) == (409, "room-cap")
    assert (await log.last(host.code)).seq == newer

    await log.append(host.code, json.dumps([RECORD_VERSION, *record]).encode())
    await guest.defend("A1")
    assert await host.result() == {"outcome": "HIT"}


async def test_newer_requests_are_declined_and_the_rest_of_their_batch_is_answered(nats_node, broker, serve):
    table = await serve(nats=nats_node.url)
    look = Raw(msgpack.encode(messages.Look(await table.create_v1(), "192.0.2.1")))
    longer_look = Raw(msgpack.encode([*msgpack.decode(look), "a field of the future"]))
    unknown = Raw(msgpack.encode(["Teleport", 1]))
    answers = {}

    def note(data):
        answers.update({n: msgpack.decode(item)[0] for n, item in msgpack.decode(data, type=Envelope).items})

    await broker.subscribe(messages.inbox_of("newer"), note)
    for version, items in ((RPC_VERSION + 1, [(1, look)]), (RPC_VERSION, [(2, unknown), (3, longer_look)])):
        await broker.publish(messages.ANY_REPLICA, msgpack.encode(Envelope(version, "newer", items)))

    await eventually(lambda: len(answers) == 3)
    assert answers == {1: "Declined", 2: "Declined", 3: "Seen"}


async def test_gateway_passes_over_a_replica_that_declines_and_ignores_its_news(nats_node, broker, serve):
    table = await serve(nats=nats_node.url)
    asked = asyncio.Queue()
    await broker.subscribe(messages.inbox_of("other"), asked.put_nowait)
    declined = []
    beat = msgpack.encode([*astuple(messages.Beat("other", record_version=RECORD_VERSION)), "more"])

    async def be_a_replica_of_another_release():
        while True:
            await broker.publish(messages.REPLICA_BEATS, beat)
            while not asked.empty():
                envelope = msgpack.decode(asked.get_nowait(), type=Envelope)
                declined.extend(envelope.items)
                items = [(0, ["Gossip"]), *((number, ["Declined"]) for number, _ in envelope.items)]
                answer = msgpack.encode([RPC_VERSION, "other", items])
                await broker.publish(messages.inbox_of(envelope.sender), answer)
            await asyncio.sleep(0.05)

    async def play():
        assert await table.shoot(*await table.battle(), "A1") == {"outcome": "HIT"}

    replica = asyncio.create_task(be_a_replica_of_another_release())
    try:
        while not declined:
            await asyncio.gather(*(play() for _ in range(5)))
    finally:
        replica.cancel()
