"""One client asks for too much. It is refused, and nobody else pays."""

import asyncio
import json
from contextlib import suppress
from functools import wraps

import pytest
from prometheus_client import REGISTRY

from devtools import eventually
from fleetfire.server.http import bodies, bounded, server
from fleetfire_gateway.sockets import admission, registry, session
from fleetfire_rooms.requests import dispatch, handlers
from fleetfire_rooms.room import commands, presence
from fleetfire_rooms.room.context import MAX_CHATS
from tests.resilience.scenes import raw_frame, raw_line
from tests.wire import Table

TEXT, PING = 1, 9


def counted_as(*limits):
    """The test must also raise these limits' counts of refusals."""

    def counts():
        return [REGISTRY.get_sample_value("fleetfire_refusals_total", {"limit": limit}) for limit in limits]

    def decorate(test):
        @wraps(test)
        async def checked(**fixtures):
            before = counts()
            await test(**fixtures)
            assert all(new > old for old, new in zip(before, counts(), strict=True)), limits

        return checked

    return decorate


async def until_cut_off(reader):
    """All that the server sends before it hangs up."""
    received = b""
    with suppress(ConnectionError):
        async with asyncio.timeout(10):
            while data := await reader.read(1 << 20):
                received += data
    return received


@counted_as("slow_reader")
async def test_seat_that_stops_reading_is_cut_off_and_resumes_without_a_gap(serve):
    table = await serve(send_timeout_seconds=0.3, messages_per_second=1e6)
    host, guest = await table.battle()
    host.socket.transport.pause_reading()
    # Their answers are more than the system's buffers hold.
    host.socket.transport.write(raw_frame(PING, bytes(125)) * 60_000)

    await guest.find("AWAY", seat="host")

    host.drop()
    assert await table.shoot(await table.resume(host), guest, "A1") == {"outcome": "HIT"}


async def test_socket_that_looks_open_but_answers_no_ping_is_given_up(serve):
    table = await serve(keep_alive_seconds=1)
    host, guest = await table.pair()
    host.socket.transport.pause_reading()
    await guest.find("AWAY", seat="host")
    await guest.command("READY")
    host.drop()


@counted_as("flood", "messages")
async def test_flood_is_read_slowly_and_only_its_budget_reaches_the_room(serve):
    table = await serve(messages_per_second=0.001, message_burst=20)
    flooder, _ = await table.pair()
    chats = [json.dumps({"v": 2, "type": "CHAT", "id": n, "text": "!"}).encode() for n in range(1, 101)]
    flood = b"".join(raw_frame(TEXT, chat) for chat in chats) + raw_frame(TEXT) * 40_000
    flooder.socket.transport.write(flood)

    assert await table.shoot(*await table.battle(), "A1") == {"outcome": "HIT"}

    # HELLO took one of the twenty.
    await flooder.find("CHATTED", id=19)
    assert [event["type"] for event in await table.replay(flooder.ticket)].count("CHATTED") == 19
    # It arrived in one piece, but the gateway did not stop everything else to answer it in one piece.
    assert 81 <= sum(frame["type"] == "ERROR" for frame in flooder.frames) < 8000
    flooder.drop()


@counted_as("sockets_before_hello")
async def test_one_address_cannot_fill_a_gateway_with_sockets_that_never_say_hello(serve, monkeypatch):
    monkeypatch.setattr(registry, "MAX_BEFORE_HELLO_PER_CLIENT", 5)
    urls = (await serve(trusted_proxies="127.0.0.1")).urls
    async with Table(*urls, address="192.0.2.1") as lurker, Table(*urls, address="192.0.2.2") as player:
        ticket = await lurker.create()
        silent = [await lurker.open(ticket["roomCode"]) for _ in range(6)]
        assert await silent[5].close_code() == 4029
        await player.pair()
        await silent[0].hello(token=ticket["token"])
        await lurker.sit(await lurker.create())


@counted_as("sockets")
async def test_full_gateway_closes_with_1013_until_a_socket_has_gone(serve):
    table = await serve(max_sockets=2)
    host, guest = await table.battle()
    assert await (await table.open(host.code)).close_code() == 1013
    await table.shoot(host, guest, "A1")
    host.drop()
    await guest.find("AWAY")
    await table.resume(host)


@counted_as("arrivals")
async def test_crowd_waits_its_turn_at_the_gateway_and_is_not_passed_on_to_rooms(serve, monkeypatch):
    monkeypatch.setattr(admission, "AT_ONCE", 1)
    monkeypatch.setattr(session, "QUEUE_SECONDS", 0.2)
    table = await serve()
    first, second = await table.create(), await table.create()
    asked, go_on, attach = set(), asyncio.Event(), handlers.Handlers._attach

    async def held_up(self, gateway, request):
        asked.add(request.code)
        await go_on.wait()
        return await attach(self, gateway, request)

    monkeypatch.setattr(handlers.Handlers, "_attach", held_up)
    seating = asyncio.create_task(table.sit(first))
    await eventually(lambda: asked)
    late = await table.open(second["roomCode"])
    await late.send("HELLO", token=second["token"])
    assert await late.close_code() == 1013
    assert asked == {first["roomCode"]}

    go_on.set()
    await seating
    await table.sit(second)


@counted_as("spectators")
async def test_spectators_are_limited_exactly_and_never_keep_a_player_out(serve):
    table = await serve(max_spectators=3)
    host, guest = await table.battle(watchable=True)
    crowd = [await table.open(host.code) for _ in range(10)]
    for spectator in crowd:
        await spectator.send("HELLO")
    await eventually(lambda: sum(spectator.socket.close_code == 1013 for spectator in crowd) == 7)

    await table.shoot(await table.resume(host), guest, "A1")

    admitted = [spectator for spectator in crowd if spectator.socket.close_code is None]
    assert [(await spectator.receive())["type"] for spectator in admitted] == ["WELCOME"] * 3
    await admitted[0].close()
    await (await table.watch(host.code)).find("REPORTED")


@counted_as("chat")
async def test_seat_that_has_spent_its_chat_plays_on_and_its_long_log_can_be_resumed(serve):
    table = await serve()
    host, guest = await table.battle()
    for _ in range(MAX_CHATS):
        await host.command("CHAT", text="\N{SHIP}" * 100)
    assert await host.refusal("CHAT", text="One more") == "CONFLICT"
    await guest.command("CHAT", text="Finished?")

    host = await table.resume(host, since=0)

    assert host.story.count("CHATTED") == MAX_CHATS + 1
    await table.play(host, guest, winner=host)


@counted_as("seat_connects")
async def test_seat_that_has_spent_its_reconnects_cannot_void_the_game(serve, monkeypatch):
    monkeypatch.setattr(presence, "MAX_CONNECTS", 3)
    table = await serve()
    host, guest = await table.battle()
    host = await table.resume(await table.resume(host))
    refused = await table.open(host.code)
    await refused.send("HELLO", token=host.ticket["token"])
    assert await refused.close_code() == 4029
    await table.play(host, await table.resume(guest), winner=host)


@counted_as("events")
async def test_room_with_too_many_events_finishes_its_round_but_starts_no_other(serve, monkeypatch):
    monkeypatch.setattr(commands, "MAX_EVENTS_FOR_REMATCH", 20)
    table = await serve()
    host, guest = await table.battle()
    await table.play(host, guest, winner=host)
    assert await guest.refusal("REMATCH") == "CONFLICT"


@counted_as("requests_in_flight")
async def test_replica_with_its_hands_full_declines_and_is_asked_again(serve, monkeypatch):
    table = await serve()
    games = [await table.battle() for _ in range(4)]
    monkeypatch.setattr(dispatch, "MAX_IN_FLIGHT", 1)
    answers = await asyncio.gather(*(table.shoot(*seats, "A1") for seats in games))
    assert answers == [{"outcome": "HIT"}] * 4


@counted_as("frame_size")
async def test_frame_that_announces_a_huge_size_is_refused_before_it_is_sent(serve):
    host, _ = await (await serve()).pair()
    host.socket.transport.write(b"\x81\xff" + (1 << 40).to_bytes(8) + bytes(4))
    assert await host.close_code() == 1009


@pytest.mark.parametrize(
    ("start", "answer"),
    [
        (b"", b""),
        (b"GET / HTTP/1.1\r\nCookie: a", b""),
        (b"POST /api/v2/rooms HTTP/1.1\r\nContent-Length: 10\r\n\r\n{", b"HTTP/1.1 408"),
        (b"POST /api/v2/rooms HTTP/1.1\r\nContent-Length: 1000000000000\r\n\r\n", b"HTTP/1.1 413"),
    ],
    ids=["nothing", "half a head", "half a body", "a huge length"],
)
async def test_request_that_never_ends_is_cut_off(serve, monkeypatch, start, answer):
    monkeypatch.setattr(bodies, "BODY_SECONDS", 0.1)
    monkeypatch.setattr(bounded, "REQUEST_SECONDS", 1)
    monkeypatch.setattr(server, "IDLE_SECONDS", 1)
    async with raw_line((await serve()).urls[0]) as (reader, writer):
        writer.write(start)
        assert (await until_cut_off(reader))[:12] == answer


@counted_as("request_time")
async def test_endless_body_for_a_route_that_takes_none_is_cut_off(serve, monkeypatch):
    monkeypatch.setattr(bounded, "REQUEST_SECONDS", 1)
    async with raw_line((await serve()).urls[0]) as (reader, writer):
        writer.write(b"GET /api/v2/games HTTP/1.1\r\nContent-Length: 1000000000000\r\n\r\n")
        assert await reader.readline() == b"HTTP/1.1 200 OK\r\n"
        writer.write(b"more")
        await until_cut_off(reader)


@counted_as("flood")
async def test_requests_may_be_sent_ahead_but_not_without_limit(serve):
    url = (await serve()).urls[0]
    request = b"GET /api/v2/games HTTP/1.1\r\n\r\n"
    async with raw_line(url) as (reader, writer):
        writer.write(request * 9 + request.replace(b"\r\n", b"\r\nConnection: close\r\n", 1))
        assert (await until_cut_off(reader)).count(b"HTTP/1.1 200") == 10
    async with raw_line(url) as (reader, writer):
        writer.write(request * 2000)
        assert (await until_cut_off(reader)).count(b"HTTP/1.1 200") < 100


@counted_as("request_size")
async def test_endless_trailers_are_cut_off_by_their_size(serve, monkeypatch):
    monkeypatch.setattr(bodies, "BODY_SECONDS", 600)
    monkeypatch.setattr(bounded, "REQUEST_SECONDS", 600)
    async with raw_line((await serve()).urls[0]) as (reader, writer):
        writer.write(b"POST /api/v2/rooms HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n")
        writer.write(b"Trailer: %s\r\n" % (b"a" * 1000) * 2000)
        assert await until_cut_off(reader) == b""
