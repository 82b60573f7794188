import asyncio
from collections import Counter

import pytest

from devtools import eventually
from fleetfire.server.broker import Unavailable
from fleetfire.server.rpc.replicas import Replicas
from fleetfire_gateway.api import rooms_api
from fleetfire_rooms.matchmaking import matchmaker
from fleetfire_rooms.opening import Opener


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


async def test_host_keeps_its_place_when_its_guests_request_is_lost(serve, monkeypatch):
    table = await serve()
    host = await match(table)
    await table.sit(host)
    with monkeypatch.context() as patch:
        patch.setattr(matchmaker, "join_stranger", lambda *_, **__: fail(Unavailable("lost")))
        patch.setattr(rooms_api, "MATCH_PATIENCE_SECONDS", 0.1)
        assert (await table.http.post("/api/v2/matches")).status_code == 503
    assert (await match(table))["roomCode"] == host["roomCode"]


async def test_host_whose_room_opened_too_late_joins_the_one_who_took_its_place(serve, monkeypatch):
    table = await serve()
    real_open, failed, overtaken = Opener.open, asyncio.Event(), asyncio.Event()

    async def open_late(self, request, **options):
        if "Late" in request.options and not overtaken.is_set():
            failed.set()
            raise Unavailable("not yet")
        return await real_open(self, request, **options)

    monkeypatch.setattr(Opener, "open", open_late)
    monkeypatch.setattr(matchmaker, "OPENING_MS", 0)
    late = asyncio.create_task(match(table, name="Late"))
    await failed.wait()
    prompt = await match(table)
    overtaken.set()
    assert [(t["roomCode"], t["seat"]) for t in (prompt, await late)] == [
        (prompt["roomCode"], seat) for seat in ("host", "guest")
    ]


async def test_request_that_is_served_twice_takes_one_seat(serve, monkeypatch):
    table, real_match = await serve(), matchmaker.Matchmaker.match

    async def twice(*args):
        first = await real_match(*args)
        assert await real_match(*args) == first
        return first

    monkeypatch.setattr(matchmaker.Matchmaker, "match", twice)
    assert [(await match(table))["seat"] for _ in range(4)] == ["host", "guest"] * 2


async def test_request_that_queued_for_too_long_takes_no_seat(serve, monkeypatch):
    table = await serve()
    with monkeypatch.context() as patch:
        patch.setattr(matchmaker, "QUEUE_SECONDS", -1)
        patch.setattr(rooms_api, "MATCH_PATIENCE_SECONDS", 0.1)
        assert (await table.http.post("/api/v2/matches")).status_code == 503
    assert (await match(table))["seat"] == "host"


def fail(error):
    raise error
