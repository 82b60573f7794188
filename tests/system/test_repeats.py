"""`Idempotency-Key`: a request for a seat may come any number of times."""

import asyncio
import itertools
import secrets

import pytest

from fleetfire.server.broker import Unavailable
from fleetfire.server.rpc.replicas import Replicas
from fleetfire_gateway.api import rooms_api
from fleetfire_rooms.matchmaking import queue
from fleetfire_rooms.storage.commit import Committer
from tests.wire import problem

ROOMS, MATCHES = "/api/v2/rooms", "/api/v2/matches"
ONE_ROOM = {"max_rooms": 1, "max_rooms_per_address": 1}


def new_key():
    return secrets.token_urlsafe(16)


def seats(ticket):
    return f"{ROOMS}/{ticket['roomCode']}/seats"


def post(http, path, key, **body):
    return http.post(path, json=body, headers={"Idempotency-Key": key})


async def seat(http, path, key, **body):
    response = await post(http, path, key, **body)
    assert response.status_code == 201, response.text
    return response.json()


async def seat_of_twins(table, path, key, **body):
    """Asks six times at once, on both gateways, and then once more."""
    twins = [seat(http, path, key, **body) for http in (table.http, table.guest_http) * 3]
    tickets = await asyncio.gather(*twins)
    assert tickets == [await seat(table.http, path, key, **body)] * 6
    return tickets[0]


@pytest.fixture
def gateways_disagree(monkeypatch):
    """As while a replica comes or goes: each replica gets some of the twins."""
    turns, by_key = itertools.count(), Replicas.subject_for
    monkeypatch.setattr(Replicas, "subject_for", lambda self, key, _: by_key(self, key, next(turns)))


async def test_twins_get_one_seat_and_pay_for_one(serve_twice, gateways_disagree):
    table = await serve_twice(**ONE_ROOM, create_room_permits_per_minute=1, connect_permits_per_minute=1)
    host = await seat_of_twins(table, ROOMS, new_key())
    guest = await seat_of_twins(table, seats(host), new_key())
    assert [(await table.sit(ticket)).seat for ticket in (host, guest)] == ["host", "guest"]
    assert problem(await post(table.http, ROOMS, new_key())) == (429, "rate-limited")
    assert problem(await post(table.http, seats(host), new_key())) == (429, "rate-limited")


@pytest.mark.parametrize("waiting", [0, 1])
async def test_twins_get_one_seat_in_a_match_on_the_last_permit(serve_twice, gateways_disagree, waiting):
    table = await serve_twice(
        **ONE_ROOM, create_room_permits_per_minute=1, connect_permits_per_minute=waiting + 1
    )
    hosts = [await seat(table.http, MATCHES, new_key()) for _ in range(waiting)]
    ticket = await seat_of_twins(table, MATCHES, new_key())
    assert ticket["seat"] == ("guest" if hosts else "host")
    assert all(host["roomCode"] == ticket["roomCode"] for host in hosts)
    assert problem(await post(table.http, MATCHES, new_key())) == (429, "rate-limited")


async def test_stranger_keeps_its_seat_when_the_queue_has_forgotten_it(serve, monkeypatch):
    monkeypatch.setattr(queue, "REMEMBERED_MS", 0)
    table, keys = await serve(), [new_key() for _ in range(3)]
    tickets = [await seat(table.http, MATCHES, key) for key in keys]
    assert [await seat(table.http, MATCHES, key, game="line") for key in keys] == tickets


async def test_refused_key_is_tried_afresh_and_pays_each_time(serve):
    table, key = await serve(max_rooms=1, connect_permits_per_minute=2), new_key()
    await table.create()
    assert [(await post(table.http, MATCHES, key)).status_code for _ in range(3)] == [409, 409, 429]


@pytest.mark.parametrize(("tight", "status"), [("max_rooms", 409), ("max_rooms_per_address", 429)])
async def test_twins_on_two_replicas_hold_exactly_one_place(serve_twice, gateways_disagree, tight, status):
    table = await serve_twice(**{tight: 1})
    for _ in range(3):
        host = await table.sit(await seat_of_twins(table, ROOMS, new_key()))
        assert (await post(table.http, ROOMS, new_key())).status_code == status
        await host.command("LEAVE")


async def test_repeat_uses_the_place_that_a_failed_try_took(serve, monkeypatch):
    table, key = await serve(**ONE_ROOM, create_room_permits_per_minute=1), new_key()
    with monkeypatch.context() as patch:
        patch.setattr(Committer, "create", fail)
        patch.setattr(rooms_api, "PATIENCE_SECONDS", 0.1)
        assert (await post(table.http, ROOMS, key)).status_code == 503
    await table.sit(await seat(table.http, ROOMS, key))


async def test_repeat_brings_the_ai_that_a_failed_try_did_not(serve, monkeypatch):
    table, key = await serve(), new_key()
    with monkeypatch.context() as patch:
        patch.setattr(rooms_api, "QUEUE_ATTEMPTS", 0)
        assert (await post(table.http, ROOMS, key, ai="easy")).status_code == 503
    host = await table.sit(await seat(table.http, ROOMS, key, ai="easy"))
    await host.find("READIED", seat="guest")


async def test_first_body_stands_and_each_route_has_a_token_of_its_own(serve):
    table, key = await serve(), new_key()
    host = await seat(table.http, ROOMS, key, name="Ann")
    assert await seat(table.http, ROOMS, key, name="Eve", game="line") == host
    guest = await seat(table.http, seats(host), key, name="Bob")
    assert await seat(table.http, seats(host).lower(), key, name="Eve") == guest
    room = await table.look_up(host["roomCode"])
    assert (room["game"], room["names"]) == ("classic", {"host": "Ann", "guest": "Bob"})
    others = [await seat(table.http, path, key) for path in (MATCHES, seats(await table.create()))]
    assert len({ticket["token"] for ticket in (host, guest, *others)}) == 4
    assert problem(await post(table.http, seats(host), new_key(), name="Bob")) == (409, "seat-taken")


async def test_neither_key_nor_token_is_stored(serve_twice, tmp_path):
    table, key = await serve_twice(), new_key()
    host = await seat(table.http, ROOMS, key, name="Findable")
    tickets = [host, await seat(table.http, seats(host), key), await seat(table.http, MATCHES, key)]
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"Findable" in stored
    assert not [text for text in (key, *(t["token"] for t in tickets)) if text.encode() in stored]


async def test_bad_key_is_refused_and_takes_no_seat(serve):
    table = await serve()
    host = await table.create()
    for path in (ROOMS, MATCHES, seats(host)):
        for key in ("", "k" * 21, "k" * 256, "two words " * 3 + "more", "é".encode() * 22):
            response = await post(table.http, path, key)
            assert problem(response) == (400, "bad-request")
            assert "Idempotency-Key" in response.json()["detail"]
    await seat(table.http, seats(host), "k" * 22)


async def fail(*_):
    raise Unavailable("lost")
