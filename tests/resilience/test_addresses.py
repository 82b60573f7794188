"""Who counts as one client."""

import asyncio

import pytest

from fleetfire.settings import Settings
from fleetfire_cli.assembly import local_server
from tests.wire import Table

ADA, GRACE = "192.0.2.1", "192.0.2.2"
# The X-Forwarded-For lines of two requests, and whether they come from the same client.
PAIRS = [
    ([ADA], [GRACE], False),
    ([ADA], [f"{GRACE}, {ADA}"], True),
    ([ADA], [GRACE, ADA], True),
    ([ADA], [f"10.0.0.9, {ADA}, 10.0.0.1"], True),
    ([ADA], [f"nonsense,,{ADA}"], True),
    ([f"{ADA}:1000"], [f"{ADA}:2000"], True),
    ([ADA], [f"::ffff:{ADA}"], True),
    ([f"::ffff:{ADA}"], [f"::ffff:{GRACE}"], False),
    ([f"{ADA}, unknown"], [f"{GRACE}, _hidden"], True),
    (["2001:db8::1"], ["2001:DB8:0:0:ffff::2"], True),
    (["2001:db8::1"], ["[2001:db8::2%eth0]:443"], True),
    (["2001:db8::1"], ["2001:db8:0:1::1"], False),
]


@pytest.mark.parametrize(("first", "second", "is_same"), PAIRS, ids=str)
async def test_client_is_the_rightmost_address_outside_the_trusted_proxies(serve, first, second, is_same):
    table = await serve(trusted_proxies="127.0.0.1,10.0.0.0/8", create_room_permits_per_minute=1)
    answers = [
        await table.http.post("/api/rooms", headers=[("X-Forwarded-For", line) for line in lines])
        for lines in (first, second)
    ]
    assert [answer.status_code for answer in answers] == [201, 429 if is_same else 201]


async def test_no_other_header_names_the_client_or_makes_it_exempt(serve):
    table = await serve(
        trusted_proxies="127.0.0.1", unlimited_networks=GRACE, create_room_permits_per_minute=1
    )
    forged = {"X-Forwarded-For": f"{GRACE}, {ADA}", "X-Real-IP": GRACE, "Forwarded": f"for={GRACE}"}
    assert [(await table.http.post("/api/rooms", headers=forged)).status_code for _ in range(2)] == [201, 429]


async def test_sockets_are_counted_under_the_same_client_as_requests(serve):
    urls = (await serve(trusted_proxies="127.0.0.1", connect_permits_per_minute=1)).urls
    async with (
        Table(*urls, address="2001:db8::1") as first,
        Table(*urls, address=f"{GRACE}, 2001:db8::2") as neighbour,
    ):
        code = await first.create_v1()
        await first.look_up(code)
        assert await (await neighbour.open_v1(code, "host")).close_code() == 4029


@pytest.mark.usefixtures("servers")
async def test_sixty_pupils_behind_one_address_play_on_the_defaults_and_all_reconnect_at_once(nats_node):
    async def pair_up():
        host = await table.sit(await table.create())
        await table.look_up(host.code)
        guest = await table.sit(await table.join(host.code))
        await host.command("READY")
        await guest.command("READY")
        return host, guest

    settings = Settings(nats=nats_node.url)
    async with local_server(settings) as one, local_server(settings) as two, Table(one, two) as table:
        pupils = [pupil for pair in await asyncio.gather(*(pair_up() for _ in range(30))) for pupil in pair]
        # Together these are more than an address may connect in a minute.
        for there, back in (("A1", "B1"), ("A2", "B2"), ("A3", "B3")):
            for pupil in pupils:
                pupil.drop()
            pupils = await asyncio.gather(*map(table.resume, pupils))
            for host, guest in zip(pupils[::2], pupils[1::2], strict=True):
                assert await table.shoot(host, guest, there) == {"outcome": "HIT"}
                assert await table.shoot(guest, host, back) == {"outcome": "HIT"}
