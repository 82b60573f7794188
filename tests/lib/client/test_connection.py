import asyncio
from contextlib import closing
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from devtools import eventually
from devtools.relay import Relay
from fleetfire import Ended, Fire, Ready, Refused, Replaced, Server, Ticket, Timing, Unreachable
from fleetfire.client import dialling
from fleetfire.client.session import Session
from fleetfire_cli.assembly import local_server
from tests.lib.client.playing import HASTY, settings, until
from tests.lib.client.proxy import Proxy

NEVER = dict.fromkeys(("handshake_seconds", "answer_seconds", "quiet_seconds", "pong_seconds"), 600)


async def chats_in(server, ticket):
    return sum(event.type == "CHATTED" for event in await server.replay(ticket))


async def test_a_command_returns_its_own_event_and_the_iteration_has_it_too(server):
    async with server.connect(await server.create()) as seat:
        said = await seat.chat("ahoy\x1b")
        await seat.leave()
        events = [event async for event in seat]
    assert (said.text, said.seat) == ("ahoy", "host")
    assert said in events
    assert [event.n for event in events] == list(range(1, len(events) + 1))
    assert events[-1].type == "CLOSED"


async def test_a_refusal_is_raised_and_the_seat_plays_on(server):
    async with server.connect(await server.create(ai="easy")) as seat:
        for command, code in [
            (lambda: seat.fire("A1"), "CONFLICT"),
            (lambda: seat.fire("Z26"), "VALIDATION"),
            (lambda: seat.fire("nonsense"), "VALIDATION"),
            (lambda: seat.fire(), "VALIDATION"),
            (lambda: seat.chat(" \n"), "VALIDATION"),
            (lambda: seat.send("A1"), "VALIDATION"),
            (lambda: seat.send(Fire(cells=["A1"] * 2000)), "VALIDATION"),
        ]:
            with pytest.raises(Refused) as raised:
                await command()
            assert raised.value.code == code
        await until(seat, "READIED", seat="guest")
        await seat.send(Ready())
        assert (await seat.fire(" b7")).cells == ["B7"]


async def test_commands_from_many_tasks_go_in_order(server):
    async with server.connect(await server.create()) as seat:
        said = await asyncio.gather(*(seat.chat(str(number)) for number in range(20)))
    assert [(event.id, event.text) for event in said] == [(number + 1, str(number)) for number in range(20)]


async def test_a_cancelled_command_is_withdrawn_unless_it_was_sent(server):
    async with server.connect(await server.create()) as seat:
        sent, queued = asyncio.create_task(seat.chat("sent")), asyncio.create_task(seat.chat("queued"))
        await asyncio.sleep(0)
        sent.cancel()
        queued.cancel()
        assert (await seat.chat("last")).text == "last"
        assert [(await until(seat, "CHATTED")).text for _ in range(2)] == ["sent", "last"]


async def test_a_burst_is_paced_to_the_limit_and_all_of_it_arrives():
    async with (
        local_server(settings(messages_per_second=50, message_burst=8)) as url,
        Proxy(url) as proxy,
        Server(proxy.url) as server,
        server.connect(await server.create()) as seat,
    ):
        said = await asyncio.gather(*(seat.chat("again") for _ in range(25)))
    assert [event.id for event in said] == list(range(1, 26))
    assert b"RATE_LIMITED" not in proxy.from_server


@pytest.mark.parametrize("lost", ["up", "down"])
async def test_a_command_is_applied_once_whether_it_or_its_answer_was_lost(server, distant, proxy, lost):
    ticket = await server.create()
    async with distant.connect(ticket) as seat:
        await until(seat, "STARTED")
        proxy.mute(lost)
        saying = asyncio.create_task(seat.chat("once"))
        await eventually(lambda: proxy.swallowed)
        proxy.drop()
        assert (await saying).text == "once"
    assert await chats_in(server, ticket) == 1
    assert b'"ERROR"' not in proxy.from_server


async def test_an_unanswered_command_finds_out_a_dead_line(server, proxy):
    timing = replace(HASTY, answer_seconds=0.05, pong_seconds=0.2, quiet_seconds=600)
    async with Server(proxy.url, timing=timing) as distant, distant.connect(await server.create()) as seat:
        proxy.mute("up", "down")
        assert (await asyncio.wait_for(seat.chat("anyone?"), 20)).text == "anyone?"


async def test_silence_finds_out_a_dead_line_and_spares_a_live_one(server, proxy):
    ticket = await server.create()
    timing = replace(HASTY, quiet_seconds=0.03, pong_seconds=0.5)
    async with Server(proxy.url, timing=timing) as distant, distant.connect(ticket) as seat:
        await eventually(lambda: proxy.from_server.count(b"PONG") >= 3)
        assert proxy.connections == 1
        proxy.mute("up", "down")
        await server.join(ticket.room_code)
        await until(seat, "JOINED", seat="guest")


async def test_a_waiting_seat_gets_past_a_gateway_that_hangs_with_no_timeout_run_out(server, proxy):
    timing = Timing(**NEVER, waiting_seconds=0.05, brief_seconds=0.05)
    ticket = await server.create()
    proxy.connections_to_ignore = 3
    async with (
        asyncio.timeout(30),
        Server(proxy.url, timing=timing) as distant,
        distant.connect(ticket) as host,
        server.connect(await server.join(ticket.room_code)) as guest,
    ):
        await host.send(Ready())
        proxy.mute("up", "down")
        proxy.connections_to_ignore = 3
        await guest.send(Ready())
        await until(host, "READIED", seat="guest")


async def test_an_early_ping_costs_a_stalled_link_no_socket(server, proxy):
    timing = Timing(**NEVER | {"pong_seconds": 0.01}, waiting_seconds=0.02, brief_seconds=0.02)
    ticket = await server.create()
    await server.join(ticket.room_code)
    with closing(Relay(urlsplit(proxy.url).port)) as link:
        async with Server(f"http://127.0.0.1:{link.port}", timing=timing) as far, far.connect(ticket) as host:
            await host.send(Ready())
            link.cut()
            welcomes, connections = proxy.from_server.count(b"WELCOME"), proxy.connections
            await eventually(lambda: proxy.connections > connections + 2)
            assert host.connected and proxy.from_server.count(b"WELCOME") == welcomes
            link.mend()


async def test_a_saved_ticket_takes_the_seat_over_and_carries_on_its_ids(server, distant, proxy):
    ticket = await server.create()
    async with distant.connect(ticket) as old:
        first = await old.chat("first")
        saved = Ticket.model_validate_json(ticket.model_dump_json())
        async with server.connect(saved, since=first.n) as new:
            second = await new.chat("second")
            assert await anext(new) == second
            with pytest.raises(Replaced):
                await until(old, "CLOSED")
            with pytest.raises(Replaced):
                await old.chat("still here")
    assert second.id == first.id + 1
    assert proxy.connections == 1


async def test_another_clients_event_is_not_taken_for_our_answer(server, distant, proxy):
    ticket = await server.create()
    async with distant.connect(ticket) as seat:
        proxy.mute("up")
        saying = asyncio.create_task(seat.chat("lost"))
        await eventually(lambda: proxy.swallowed)
        proxy.go_down()
        async with server.connect(ticket) as other:
            await other.send(Ready())
        proxy.come_back()
        with pytest.raises(Refused, match="Another client"):
            await saying
        assert (await seat.chat("back")).id == 2


async def test_a_room_that_closed_meanwhile_is_read_from_its_replay(server, distant, proxy):
    ticket = await server.create()
    async with distant.connect(ticket) as seat, server.connect(await server.join(ticket.room_code)) as guest:
        proxy.go_down()
        await eventually(lambda: not seat.connected)
        saying = asyncio.create_task(seat.chat("too late"))
        await guest.leave()
        proxy.come_back()
        events = [event async for event in seat]
        with pytest.raises(Ended, match="room has closed"):
            await saying
    assert events == await server.replay(ticket)
    assert [event.type for event in events[-3:]] == ["LEFT", "FINISHED", "CLOSED"]
    async with server.connect(ticket) as late:
        assert [event async for event in late] == events


async def test_it_gives_up_on_a_server_that_stays_away(server, proxy):
    timing = replace(HASTY, reconnect_seconds=0.1)
    async with Server(proxy.url, timing=timing) as distant, distant.connect(await server.create()) as seat:
        proxy.go_down()
        with pytest.raises(Unreachable):
            await until(seat, "CLOSED")
    assert proxy.connections > 2


async def test_a_bad_ticket_is_refused_at_the_first_try(server, distant, proxy):
    ticket, private = await server.create(), await server.create()
    for connection, code in [
        (distant.connect(ticket.model_copy(update={"token": private.token})), "bad-token"),
        (distant.watch(private.room_code), "bad-token"),
        (server.connect(ticket.model_copy(update={"room_code": "ZZZZZZ"})), "no-such-room"),
    ]:
        with pytest.raises(Refused) as raised:
            await connection.open()
        assert raised.value.code == code
    assert proxy.connections == 2


async def test_a_spectator_sees_events_and_can_send_nothing(server):
    ticket = await server.create(watchable=True)
    async with server.connect(ticket) as seat, server.watch(ticket.room_code) as spectator:
        await seat.chat("between us")
        assert (await until(spectator, "CHATTED")).text is None
        with pytest.raises(Refused, match="only watch"):
            await spectator.chat("hello")


async def test_closing_wakes_whoever_waits(server, distant, proxy):
    async with distant.connect(await server.create()) as seat:
        await until(seat, "STARTED")
        proxy.go_down()
        reading, saying = asyncio.ensure_future(anext(seat, None)), asyncio.create_task(seat.chat("hello"))
        await asyncio.sleep(0)
    assert await reading is None
    with pytest.raises(Ended):
        await saying


async def test_closing_with_many_events_unread_does_not_wait_out_the_timeout(server, monkeypatch):
    monkeypatch.setattr(dialling, "_CLOSE_SECONDS", 3600)
    ticket = await server.create()
    async with server.connect(ticket) as seat:
        for _ in range(100):
            await seat.chat("ahoy")
    # Closed as soon as it is welcomed, while the room's past is on its way.
    monkeypatch.setattr(Session, "_listen", lambda *_: asyncio.Event().wait())
    seat = server.connect(ticket)
    await seat.open()
    await asyncio.wait_for(seat.close(), 10)
