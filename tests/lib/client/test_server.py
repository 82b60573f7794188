import asyncio
import json
from contextlib import asynccontextmanager

import httpx
import pytest
from websockets.asyncio.client import connect

from devtools import eventually, free_port
from fleetfire import ClientError, Player, Refused, Server, Timing, Unreachable
from fleetfire_cli.assembly import local_server
from tests.lib.client.playing import SMALL, settings
from tests.lib.client.proxy import Proxy


async def refusal_of(request):
    with pytest.raises(Refused) as raised:
        await request
    return raised.value


@asynccontextmanager
async def answering(reply, note=lambda request: None):
    async def answer(reader, writer):
        note(await reader.readuntil(b"\r\n\r\n"))
        writer.write(reply)
        await reader.read()
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as listener:
        yield f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"


async def test_games_come_with_their_rules_and_levels(server):
    classic = next(game for game in await server.games() if game.game == "classic")
    assert classic.rules.size == 10
    assert "hard" in classic.levels


async def test_a_friend_needs_nothing_but_the_link(server):
    host = await server.create(name=" Ann\n\u202e", verified=True, turn_seconds=30)
    link = server.link(host.room_code)
    async with Server(link) as friends:
        assert (await friends.look_up(link)).free_seat
        guest = await friends.join(link, name="B" * 40)
        room = await friends.look_up(host.room_code.lower())
    assert (guest.room_code, guest.seat) == (host.room_code, "guest")
    assert (room.names.host, room.names.guest, room.verified, room.turn_seconds) == (
        "Ann",
        "B" * 32,
        True,
        30,
    )


async def test_refusals_carry_the_problems_type_and_a_sentence(server):
    full = await server.create(ai="easy")
    assert (await refusal_of(server.join(full.room_code))).code == "seat-taken"
    assert (await refusal_of(server.look_up("ZZZZZZ"))).code == "no-such-room"
    assert (await refusal_of(server.replay(full.room_code))).code == "bad-token"
    assert (await refusal_of(server.replay(full.model_copy(update={"token": "é\n"})))).code == "bad-token"
    assert "classic" in str(await refusal_of(server.create("chess")))
    assert "easy" in str(await refusal_of(server.create(ai="genius")))
    assert "size" in str(await refusal_of(server.create(rules={"size": 99})))


async def test_a_rate_limit_says_when_to_try_again():
    async with local_server(settings(create_room_permits_per_minute=1)) as url, Server(url) as server:
        await server.create()
        refusal = await refusal_of(server.create())
    assert refusal.code == "rate-limited"
    assert 0 < refusal.retry_after_seconds <= 61


async def test_quick_match_asks_for_a_match_and_reads_the_ticket():
    body, requests = b'{"roomCode":"ABC234","seat":"guest","token":"t"}', []
    reply = b"HTTP/1.1 201 Created\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
    async with answering(reply, requests.append) as url, Server(url) as server:
        ticket = await server.quick_match()
    assert requests[0].startswith(b"POST /api/v2/matches ")
    assert (ticket.room_code, ticket.seat, ticket.token) == ("ABC234", "guest", "t")


async def test_joining_waits_for_a_v1_host(url, proxy, distant):
    async with httpx.AsyncClient(trust_env=False) as http:
        code = json.loads((await http.post(f"{url}/api/rooms")).text)["roomCode"]
    joining = asyncio.create_task(distant.join(code))
    await eventually(lambda: b"no-host-yet" in proxy.from_server)
    async with connect(f"ws{url.removeprefix('http')}/ws/rooms/{code}?role=host", proxy=None):
        assert (await joining).seat == "guest"


async def test_a_whole_game_under_a_sub_path(url):
    async with Proxy(url, "/play") as proxy, Server(proxy.url) as server:
        ticket = await server.create(rules=SMALL, ai="easy")
        async with server.connect(ticket) as seat:
            table = await Player(seat).play()
        assert table.round.result.reason == "sunk"
        assert table.round.result in await server.replay(ticket)


async def test_nobody_listening_is_unreachable():
    async with Server(f"127.0.0.1:{free_port()}", timing=Timing(connect_seconds=0.05)) as server:
        with pytest.raises(Unreachable, match="cannot be reached"):
            await server.games()
        with pytest.raises(Unreachable, match="cannot be reached"):
            await server.watch("ABC234").open()


@pytest.mark.parametrize(
    ("status", "kind", "words"),
    [
        (b"200 OK", ClientError, "does not answer like a Fleetfire server"),
        (b"404 Not Found", ClientError, "does not answer like a Fleetfire server"),
        (
            b"301 Moved\r\nLocation: https://example.org/api/v2/games",
            ClientError,
            "Use https://example.org instead",
        ),
        (b"502 Bad Gateway", Unreachable, "out of service"),
    ],
)
async def test_some_other_server_gets_a_plain_sentence(status, kind, words):
    reply = b"HTTP/1.1 " + status + b"\r\nContent-Length: 6\r\n\r\n<html>"
    async with answering(reply) as url, Server(url) as server:
        with pytest.raises(kind, match=words) as raised:
            await server.games()
    assert type(raised.value) is kind


async def test_a_server_that_never_answers_times_out():
    async with answering(b"") as url, Server(url, timing=Timing(request_seconds=0.05)) as server:
        with pytest.raises(Unreachable, match="did not answer"):
            await server.games()


async def test_a_socket_to_the_wrong_path_fails_without_retrying():
    async with (
        answering(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n") as url,
        Server(url) as server,
    ):
        with pytest.raises(ClientError, match="HTTP 404"):
            await server.watch("ABC234").open()
