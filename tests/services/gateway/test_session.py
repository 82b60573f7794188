import json
from ipaddress import ip_address

import pytest

from fleetfire.protocol.closes import Close
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.client import unavailable
from fleetfire.server.rpc.messages import Attached, Detach, Done, Push, Synced
from fleetfire.settings import Settings
from fleetfire_gateway.sockets.admission import AdmissionQueue
from fleetfire_gateway.sockets.session import Backend
from fleetfire_gateway.sockets.v2_session import V2Session
from tests.services.gateway.scripted_rooms import CODE, events, settle

TOKEN = "t" * 43


class Peer:
    """The socket, as a session sees it."""

    def __init__(self, rooms):
        self.is_open, self.closed_with, self.got = True, None, []
        backend = Backend(Settings(), rooms, rooms.feeds, AdmissionQueue())
        self.session = V2Session(backend, self, 7, ip_address("::1"), CODE)
        self.session.on_hello = lambda _: None
        self.session.on_open()
        rooms.tasks.spawn(self.session.run())

    def send(self, text):
        self.got.append(json.loads(text))

    def keep_alive(self, seconds):
        """It has no link that could die unnoticed."""

    def close(self, code, reason=""):
        if self.is_open:
            self.is_open, self.closed_with = False, code
            self.session.on_end(code)

    async def say(self, kind, **fields):
        self.session.on_text(json.dumps({"v": 2, "type": kind, **fields}))
        await settle()

    def heard(self):
        got, self.got = self.got, []
        return [frame.get("code", frame["type"]) for frame in got]


@pytest.fixture
async def host(rooms):
    host = Peer(rooms)
    await host.say("HELLO", token=TOKEN)
    await rooms.answer(Attached(2, 2, events(1, 2), "host", 0, 0, 10, 20, 100))
    assert host.heard() == ["WELCOME", "AWAY", "AWAY"]
    return host


async def test_command_before_hello_goes_no_further(rooms):
    peer = Peer(rooms)
    await peer.say("RESIGN", id=1)
    assert (peer.heard(), rooms.asked, peer.is_open) == (["CONFLICT"], [], True)


async def test_commands_reach_rooms_one_at_a_time_and_a_ping_does_not_wait_for_them(rooms, host):
    await host.say("RESIGN", id=1)
    await host.say("REMATCH", id=2)
    await host.say("PING")
    assert host.heard() == ["PONG"]
    first, second = await rooms.answer(Done(2)), await rooms.answer(Done(2))
    assert [(act.serial, json.loads(act.command)["id"]) for act in (first, second)] == [(1, 1), (2, 2)]


async def test_refused_command_is_an_error_with_its_id_and_the_socket_stays(rooms, host):
    await host.say("RESIGN", id=5)
    await rooms.answer(Refusal("not-now", "Not now."))
    assert host.got == [{"v": 2, "type": "ERROR", "id": 5, "code": "CONFLICT", "detail": "Not now."}]
    assert host.is_open


async def test_what_was_sent_before_hanging_up_counts_and_then_rooms_is_told(rooms, host):
    await host.say("RESIGN", id=1)
    await host.say("LEAVE", id=2)
    host.close(1000)
    await rooms.answer(Done(2))
    assert "LEAVE" in (await rooms.answer(Done(2))).command
    assert await rooms.answer(Done(2)) == Detach(CODE, 7, our_fault=False)


async def test_socket_that_the_server_sends_away_is_not_the_players_fault(rooms, host):
    host.session.interrupt(Close.RESTARTING, "")
    assert await rooms.answer(Done(2)) == Detach(CODE, 7, our_fault=True)


async def test_unanswered_hello_may_have_taken_the_seat_so_it_is_given_back(rooms):
    peer = Peer(rooms)
    await peer.say("HELLO", token=TOKEN)
    await rooms.answer(unavailable())
    assert peer.closed_with == Close.TRY_AGAIN_LATER
    assert await rooms.answer(Done(2)) == Detach(CODE, 7, our_fault=True)


async def test_closed_room_ends_the_socket_and_needs_no_word_of_it(rooms, host):
    rooms.feeds.receive(Push(CODE, 3, ['{"n":3,"type":"CLOSED"}']))
    await settle()
    assert (host.heard(), host.closed_with, rooms.asked) == (["CLOSED"], Close.NORMAL, [])


async def test_command_that_an_outage_held_up_is_sent_again_once_the_room_proves_the_same(rooms, host):
    await host.say("RESIGN", id=1)
    rooms.outages += 1
    first = await rooms.answer(unavailable())
    await rooms.answer(Synced(2, 1, events(2, 2), []))
    again = await rooms.answer(Done(2))
    assert (again.serial, again.is_retry, host.is_open) == (first.serial, True, True)


async def test_command_never_reaches_a_room_that_has_gone_another_way(rooms, host):
    await host.say("RESIGN", id=1)
    rooms.outages += 1
    await rooms.answer(unavailable())
    await rooms.answer(Synced(2, 1, events(2, 2, at=9), []))
    assert host.closed_with == Close.INTERNAL_ERROR
    assert await rooms.answer(Done(2)) == Detach(CODE, 7, our_fault=True)
