"""The room cap and the rate limits. Those that span the cluster are tried on two replicas over NATS."""

import asyncio
from collections import Counter

from devtools import eventually
from tests.system.samples import UNUSED_CODE
from tests.wire import Table, problem

# From the ranges kept for documentation. They appear only in X-Forwarded-For.
ADA, GRACE = "192.0.2.1", "192.0.2.2"
BEHIND_PROXY = {"trusted_proxies": "127.0.0.1"}


async def create_at_once(table, count):
    """Ask through both gateways and both versions of the API."""
    ways = [
        (http, path) for path in ("/api/v2/rooms", "/api/rooms") for http in (table.http, table.guest_http)
    ]
    return await asyncio.gather(*(http.post(path) for http, path in (ways * count)[:count]))


def tally(responses):
    return Counter(
        response.status_code if response.is_success else problem(response) for response in responses
    )


def assert_says_when_to_retry(response):
    assert problem(response) == (429, "rate-limited")
    assert 1 <= int(response.headers["Retry-After"]) <= 60


async def until_a_room_opens(table):
    async def room_opens():
        return (await table.http.post("/api/v2/rooms")).status_code == 201

    await eventually(room_opens)


async def test_room_cap_holds_across_replicas_and_a_closed_room_frees_its_place(serve_twice):
    table = await serve_twice(max_rooms=5)
    host = await table.sit(await table.create())
    assert tally(await create_at_once(table, 20)) == {201: 4, (409, "room-cap"): 16}
    await table.join(host.code)

    await host.command("LEAVE")

    await until_a_room_opens(table)
    assert tally(await create_at_once(table, 4)) == {(409, "room-cap"): 4}


async def test_expired_room_frees_its_place_though_nobody_asks_for_it(serve):
    table = await serve(max_rooms=1, room_idle_timeout_seconds=0.1)
    await table.create_v1()
    await until_a_room_opens(table)


async def test_one_address_cannot_hold_every_room(serve_twice):
    urls = (await serve_twice(max_rooms_per_address=3, **BEHIND_PROXY)).urls
    async with Table(*urls, address=ADA) as ada, Table(*urls, address=GRACE) as grace:
        host = await ada.sit(await ada.create())
        responses = await create_at_once(ada, 12)
        assert tally(responses) == {201: 2, (429, "rate-limited"): 10}
        assert_says_when_to_retry(next(response for response in responses if response.is_error))
        await grace.create()
        await host.command("LEAVE")
        await until_a_room_opens(ada)


async def test_rate_of_new_rooms_is_per_address_across_replicas(serve_twice):
    urls = (await serve_twice(create_room_permits_per_minute=5, **BEHIND_PROXY)).urls
    async with Table(*urls, address=ADA) as ada, Table(*urls, address=GRACE) as grace:
        assert tally(await create_at_once(ada, 20)) == {201: 5, (429, "rate-limited"): 15}
        assert_says_when_to_retry(await ada.http.post("/api/rooms"))
        await ada.join((await grace.create())["roomCode"])


async def test_look_ups_joins_and_sockets_share_one_rate_per_address_across_replicas(serve_twice):
    urls = (await serve_twice(connect_permits_per_minute=8, **BEHIND_PROXY)).urls
    async with Table(*urls, address=ADA) as ada, Table(*urls, address=GRACE) as grace:
        ticket = await ada.create(watchable=True)
        code = ticket["roomCode"]
        await ada.open(code)  # Free, as it never says HELLO.
        await ada.join(code)
        await ada.watch(code)
        assert await (await ada.open_v1(UNUSED_CODE, "host")).close_code() == 4004

        gateways = (ada.http, ada.guest_http)
        paths = (f"/api/rooms/{code}", f"/api/v2/rooms/{code}") * 4
        responses = await asyncio.gather(*(http.get(path) for path in paths for http in gateways))
        assert tally(responses) == {200: 5, (429, "rate-limited"): 11}

        assert_says_when_to_retry(await ada.http.post(f"/api/v2/rooms/{code}/seats"))
        assert_says_when_to_retry(await ada.http.get(f"/api/v2/rooms/{UNUSED_CODE}"))
        for hello in ({}, {"token": "wrong"}):
            refused = await ada.open(code)
            await refused.send("HELLO", **hello)
            assert await refused.rest() == ([], 4029)
        await grace.look_up(code)
        await (await ada.sit(ticket)).command("READY")


async def test_reconnects_are_counted_against_the_seat_alone(serve):
    table = await serve(connect_permits_per_minute=3)
    host, guest = await table.battle()
    host = await table.resume(await table.resume(host))
    refused = await table.open(host.code)
    await refused.send("HELLO", token=host.ticket["token"])
    assert await refused.rest() == ([], 4029)
    await table.look_up(host.code)
    assert await table.shoot(host, await table.resume(guest), "A1") == {"outcome": "HIT"}


async def test_forwarded_address_is_ignored_unless_the_proxy_is_trusted(serve):
    urls = (await serve(create_room_permits_per_minute=1)).urls
    async with Table(*urls, address=ADA) as ada, Table(*urls, address=GRACE) as grace:
        await ada.create()
        assert_says_when_to_retry(await grace.http.post("/api/v2/rooms"))


async def test_unlimited_network_is_exempt_from_all_but_the_room_cap(serve):
    limits = {
        "create_room_permits_per_minute": 1,
        "connect_permits_per_minute": 1,
        "max_rooms_per_address": 1,
    }
    table = await serve(unlimited_networks="127.0.0.0/8", max_rooms=3, **limits)
    for _ in range(3):
        await table.look_up((await table.create())["roomCode"])
    assert problem(await table.http.post("/api/rooms")) == (409, "room-cap")


async def test_message_rate_refuses_only_the_spender_and_applies_nothing(serve):
    table = await serve(messages_per_second=0.001, message_burst=5)
    host, guest = await table.pair()
    codes = [await host.refusal("NONSENSE") for _ in range(6)]
    assert (codes[0], codes[-1]) == ("VALIDATION", "RATE_LIMITED")
    error = await host.attempt("RESIGN")
    assert error["code"] == "RATE_LIMITED" and 0 < error["retryAfterMs"] <= 1_000_000
    await guest.command("READY")
    await host.find("READIED", seat="guest")
    assert "RESIGNED" not in host.story


async def test_refused_command_succeeds_after_the_wait_that_the_error_named(serve):
    table = await serve(messages_per_second=5, message_burst=2)
    host = await table.sit(await table.create())
    for _ in range(20):
        if (answer := await host.attempt("CHAT", text="Ahoy"))["type"] == "ERROR":
            break
    assert answer["code"] == "RATE_LIMITED"
    await asyncio.sleep(answer["retryAfterMs"] / 1000)
    await host.command("CHAT", id=answer["id"], text="Ahoy")
