"""Requests that arrive together, or late, by different gateways and replicas."""

import asyncio
from collections import Counter

import pytest

from devtools import eventually
from fleetfire.server.rpc.client import FIRST_WAIT_SECONDS
from fleetfire.server.rpc.messages import Attach
from fleetfire_rooms.requests.handlers import Handlers
from tests.resilience.scenes import statuses, until_past


def by_both_gateways(table, method, path, count):
    return [(table.http, table.guest_http)[n % 2].request(method, path) for n in range(count)]


async def test_twenty_joins_at_once_seat_one_guest(table):
    for _ in range(5):
        ticket = await table.create()
        joins = by_both_gateways(table, "POST", f"/api/v2/rooms/{ticket['roomCode']}/seats", 20)
        responses = await asyncio.gather(*joins)
        assert Counter(response.status_code for response in responses) == {201: 1, 409: 19}
        [winner] = [response.json() for response in responses if response.is_success]
        assert (await table.sit(winner)).story.count("JOINED") == 2


async def test_twenty_v1_guests_at_once_seat_one(table):
    host = await table.sit_v1(await table.create_v1(), "host")
    path = f"/ws/rooms/{host.code}?role=client"
    sockets = await asyncio.gather(*(table.connect(path, n % 2) for n in range(20)))
    await eventually(lambda: Counter(socket.close_code for socket in sockets) == {None: 1, 4009: 19})
    [winner] = [socket for socket in sockets if socket.close_code is None]
    await winner.send('{"v":1,"type":"HELLO"}')
    await host.expect("HELLO")


@pytest.mark.parametrize(
    ("limit", "status"),
    [("max_rooms", 409), ("max_rooms_per_address", 429), ("create_room_permits_per_minute", 429)],
)
async def test_limit_on_rooms_is_exact_under_simultaneous_requests(serve_twice, limit, status):
    table = await serve_twice(**{limit: 7})
    assert await statuses(by_both_gateways(table, "POST", "/api/v2/rooms", 30)) == {201: 7, status: 23}


async def test_limit_on_look_ups_is_exact_under_simultaneous_requests(serve_twice):
    table = await serve_twice(connect_permits_per_minute=7)
    codes = [await table.create_v1() for _ in range(6)]
    look_ups = [call for code in codes for call in by_both_gateways(table, "GET", f"/api/rooms/{code}", 5)]
    assert await statuses(look_ups) == {200: 7, 429: 23}


async def test_request_that_is_answered_slowly_is_not_counted_twice(serve, monkeypatch):
    table = await serve(connect_permits_per_minute=2)
    code = await table.create_v1()
    answer = Handlers.answer

    async def answer_slowly(*arguments):
        reply = await answer(*arguments)
        await asyncio.sleep(1.3 * FIRST_WAIT_SECONDS)
        return reply

    with monkeypatch.context() as patch:
        patch.setattr(Handlers, "answer", answer_slowly)
        await table.look_up(code)
    assert await statuses(by_both_gateways(table, "GET", f"/api/rooms/{code}", 2)) == {200: 1, 429: 1}


async def test_player_whom_the_server_is_slow_to_seat_again_does_not_lose_on_time(serve, monkeypatch):
    table = await serve(recovery_grace_seconds=4)
    host, guest = await table.battle(turnSeconds=5)
    deadline, answer = guest.events[-1]["next"]["deadline"], Handlers.answer

    async def seat_late(handlers, gateway, request):
        if isinstance(request, Attach):
            await until_past(deadline + 1000)
        return await answer(handlers, gateway, request)

    monkeypatch.setattr(Handlers, "answer", seat_late)
    host.drop()
    resumed = await table.resume(host)
    assert await table.shoot(resumed, guest, "A1") == {"outcome": "HIT"}


async def test_late_move_and_close_from_a_frozen_gateway_leave_the_resumed_seat_alone(deployment, table):
    host, guest = await table.battle()
    deployment.gateways[0].freeze()
    await host.send("FIRE", id=2, cells=["J10"])
    host.drop()
    resumed = await table.resume(host, gateway=1)

    deployment.gateways[0].thaw()
    await until_it_has_caught_up(deployment, table, host.code)

    assert await table.shoot(resumed, guest, "A1") == {"outcome": "HIT"}
    assert "AWAY" not in resumed.story
    assert resumed.story.count("FIRED") == 1


@pytest.mark.parametrize(
    ("late", "newer"),
    [
        ({"client": "a", "attempt": 1}, {"client": "a", "attempt": 2}),
        ({"client": "a"}, {"client": "b"}),
        ({}, {}),
    ],
    ids=["same client", "reloaded page", "nameless client"],
)
@pytest.mark.parametrize("hangs_up", [False, True], ids=["left open", "hung up"])
async def test_late_hello_from_a_frozen_gateway_unseats_nobody(deployment, table, late, newer, hangs_up):
    ticket = await table.create()
    guest = await table.sit(await table.join(ticket["roomCode"]))
    stuck = await table.open(ticket["roomCode"])
    deployment.gateways[0].freeze()
    await stuck.send("HELLO", token=ticket["token"], **late)
    if hangs_up:
        stuck.drop()
    # Sockets on two gateways are ordered by when they opened, to a few milliseconds. No client is that quick.
    await asyncio.sleep(0.25)
    host = await table.sit(ticket, gateway=1, **newer)

    deployment.gateways[0].thaw()
    await until_it_has_caught_up(deployment, table, host.code)

    if not hangs_up:
        assert await stuck.rest() == ([], 4409 if "attempt" in late else 1013)
    await host.command("READY")
    await guest.find("READIED", seat="host")
    assert "AWAY" not in guest.story


async def until_it_has_caught_up(deployment, table, code):
    """The first gateway passes on what it had been sent before it gets these answers."""
    await asyncio.to_thread(deployment.gateways[0].wait_ready)
    for _ in range(3):
        await table.look_up(code)
