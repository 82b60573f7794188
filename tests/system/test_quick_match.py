import asyncio
from collections import Counter

import pytest

from fleetfire.link.replicas import Replicas
from tests.harness import eventually


async def match(table, http=None, **wish):
    response = await (http or table.http).post("/api/v2/matches", json=wish)
    assert response.status_code == 201, response.text
    return response.json()


async def test_strangers_are_paired_in_order_and_by_game(serve_twice):
    table = await serve_twice()
    first, liner = await match(table, name="First"), await match(table, game="line")
    second, third = await match(table, table.guest_http, name="Second"), await match(table)
    assert [ticket["seat"] for ticket in (first, liner, second, third)] == ["host", "host", "guest", "host"]
    assert second["roomCode"] == first["roomCode"]
    assert len({first["roomCode"], liner["roomCode"], third["roomCode"]}) == 3
    room = await table.look_up(first["roomCode"])
    assert (room["names"], room["turnSeconds"], room["verified"]) == (
        {"host": "First", "guest": "Second"},
        60,
        True,
    )


@pytest.mark.parametrize("gateways_agree", [True, False])
async def test_sixty_requests_at_once_make_thirty_rooms_of_two(serve_twice, monkeypatch, gateways_agree):
    table = await serve_twice()
    if not gateways_agree:
        # As while a replica comes or goes: both replicas take requests for the same game.
        turns, by_key = iter(range(10**6)), Replicas.subject_for
        monkeypatch.setattr(
            Replicas,
            "subject_for",
            lambda self, key, attempt: by_key(self, key, next(turns) if key == "classic" else attempt),
        )
    tickets = await asyncio.gather(*(match(table, http) for http in (table.http, table.guest_http) * 30))
    assert len({(ticket["roomCode"], ticket["seat"]) for ticket in tickets}) == 60
    assert set(Counter(ticket["roomCode"] for ticket in tickets).values()) == {2}
    await asyncio.gather(*map(table.sit, tickets))


async def test_nobody_is_paired_with_a_host_who_has_left(serve):
    table = await serve()
    host = await table.sit(await match(table))
    await host.command("LEAVE")
    assert (await match(table))["seat"] == "host"


async def test_host_who_hung_up_is_passed_over_and_its_room_says_so(serve):
    table = await serve()
    ticket = await match(table)
    await (await table.sit(ticket)).close()

    async def is_away():
        return (await table.replay(ticket))[-1]["type"] == "AWAY"

    await eventually(is_away)
    assert (await match(table))["seat"] == "host"
    assert (await table.replay(ticket))[-1]["reason"] == "no_show"


async def test_refused_host_does_not_keep_its_place_in_line(serve):
    table = await serve(max_rooms=1)
    blocker = await table.sit(await table.create())
    assert (await table.http.post("/api/v2/matches")).status_code == 409
    await blocker.command("LEAVE")
    assert [(await match(table))["seat"] for _ in range(2)] == ["host", "guest"]


async def test_unknown_game_is_named(table):
    response = await table.http.post("/api/v2/matches", json={"game": "chess"})
    assert response.status_code == 400
    assert "'chess'" in response.json()["detail"]
