"""Against a scripted server, for what a healthy real one does not do on request."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest
from websockets.asyncio.server import serve

from fleetfire import ClientError, Refused, Server, Ticket, Timing
from tests.lib.client.playing import HASTY

TICKET = Ticket(room_code="ABC234", seat="host", token="token")
LIMITS = {"messagesPerSecond": 1000, "messageBurst": 20}


async def say(socket, kind, **fields):
    await socket.send(json.dumps({"v": 2, "type": kind, **fields}))


async def tell(socket, n, kind="EXTENDED", **fields):
    await say(socket, kind, n=n, at=0, next=None, **fields)


@asynccontextmanager
async def scripted(*scripts, head=9, timing=HASTY):
    """Each socket is welcomed, and then gets the next script. Yields the connection and its HELLOs."""
    hellos = []

    async def handle(socket):
        hellos.append(json.loads(await socket.recv()))
        await say(socket, "WELCOME", seat="host", head=head, lastId=0, now=0, limits=LIMITS)
        await scripts[len(hellos) - 1](socket)
        await socket.wait_closed()

    async with serve(handle, "127.0.0.1", 0) as listener, asyncio.timeout(20):
        server = Server(f"127.0.0.1:{listener.sockets[0].getsockname()[1]}", timing=timing)
        async with server, server.connect(TICKET) as seat:
            yield seat, hellos


async def test_repeats_are_dropped_and_a_gap_is_asked_for_again():
    async def stumble(socket):
        for n in (1, 2, 2, 1, 4):
            await tell(socket, n)

    async def carry_on(socket):
        await tell(socket, 2)
        await tell(socket, 3)
        await tell(socket, 4, "CLOSED", reason="left")

    async with scripted(stumble, carry_on) as (seat, hellos):
        assert [event.n async for event in seat] == [1, 2, 3, 4]
    assert [(hello.get("since", 0), hello["attempt"]) for hello in hellos] == [(0, 1), (1, 2)]
    assert hellos[0]["client"] == hellos[1]["client"]


async def test_it_is_not_caught_up_before_it_has_yielded_the_head():
    async def two_events(socket):
        await tell(socket, 1)
        await socket.recv()
        await tell(socket, 2, "CHATTED", seat="host", id=1, text="go on")

    async with scripted(two_events, head=2) as (seat, _):
        await anext(seat)
        assert not seat.caught_up
        await seat.chat("go on")
        assert not seat.caught_up
        await anext(seat)
        assert seat.caught_up


@pytest.mark.parametrize(
    ("code", "pauses"), [(1012, 0), (1013, 1), (1001, 1), (1011, 1), (4029, 1), (4999, 1)]
)
async def test_only_a_restart_skips_the_back_off(code, pauses):
    asked = []

    class Counting(Timing):
        def backoff(self, failures):
            asked.append(failures)
            return 0

    async with scripted(lambda s: s.close(code), lambda s: tell(s, 1), timing=Counting()) as (seat, _):
        await anext(seat)
    assert len(asked) == pauses


def test_back_off_doubles_with_jitter_up_to_its_cap():
    for failures, longest in [(0, 0.1), (2, 0.4), (5000, 3)]:
        pauses = {Timing().backoff(failures) for _ in range(50)}
        assert len(pauses) > 1
        assert longest / 2 <= min(pauses) <= max(pauses) <= longest


@pytest.mark.parametrize("command_id", [1, None])
async def test_a_rate_limited_command_is_sent_again(command_id):
    async def limit_once(socket):
        first = await socket.recv()
        await say(socket, "ERROR", id=command_id, code="RATE_LIMITED", detail="Slow down.", retryAfterMs=5)
        await tell(socket, 1, "CHATTED", seat="host", id=1, text=str(await socket.recv() == first))

    async with scripted(limit_once) as (seat, _):
        assert (await seat.chat("hello")).text == "True"


async def test_chat_that_must_wait_long_does_not_hold_up_a_move():
    async def ration_chat(socket):
        await socket.recv()
        await say(socket, "ERROR", id=1, code="RATE_LIMITED", detail="Too much chat.", retryAfterMs=60_000)
        await socket.recv()
        await tell(socket, 1, "FIRED", seat="host", id=2, cells=["A1"])

    async with scripted(ration_chat) as (seat, _):
        chat, shot = await asyncio.gather(seat.chat("hello"), seat.fire("A1"), return_exceptions=True)
    assert isinstance(chat, Refused)
    assert (chat.retry_after_seconds, shot.cells) == (60, ["A1"])


async def test_what_a_newer_server_adds_is_passed_over():
    async def novelties(socket):
        await say(socket, "WEATHER")
        await tell(socket, 1, "STORM", force=9)
        await tell(socket, 2, "AWAY", seat="guest", why="lunch")

    async with scripted(novelties) as (seat, _):
        assert [(await anext(seat)).type for _ in range(2)] == ["STORM", "AWAY"]


@pytest.mark.parametrize(
    ("script", "words"), [(lambda s: s.send("<html>"), "cannot read"), (lambda s: s.close(4400), "code 4400")]
)
async def test_nonsense_ends_the_connection_with_a_sentence(script, words):
    with pytest.raises(ClientError, match=words):
        async with scripted(script) as (seat, _):
            await anext(seat)
