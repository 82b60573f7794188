import asyncio

import pytest

from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.messages import Push, Sync, Synced, Unseat
from tests.services.gateway.scripted_rooms import CODE, events, settle


class Reader:
    def __init__(self, rooms, number=1, seat="host", seen=3):
        self.number, self.seat, self.seen = number, seat, seen
        self.latest, self.dated, self.checked = None, 100, 0
        self.got, self.refusals = [], []
        self._feeds = rooms.feeds
        self._feeds.enter(CODE, self)

    def deliver(self, events):
        self.got += events

    def turn_away(self, refusal):
        self.refusals.append(refusal.reason)
        self._feeds.leave(CODE, self)


async def test_repeated_and_overlapping_pushes_are_delivered_once(rooms):
    host = Reader(rooms)
    for first, last in ((4, 5), (4, 5), (5, 7), (2, 3)):
        rooms.feeds.receive(Push(CODE, last, events(first, last)))
    await settle()
    assert (host.got, rooms.asked) == (events(4, 7), [])


async def test_gap_is_filled_from_the_socket_that_is_furthest_behind(rooms):
    host, spectator = Reader(rooms, seen=5), Reader(rooms, 2, seat=None, seen=3)
    rooms.feeds.receive(Push(CODE, 7, events(7, 7)))
    assert host.got == spectator.got == []

    request = await rooms.answer(Synced(7, 4, events(4, 7), []))

    assert request == Sync(CODE, since=3, seats=[("host", 1)], has_spectators=True, seen={1: 5})
    assert (host.got, spectator.got) == (events(6, 7), events(4, 7))


async def test_push_that_overtakes_the_answer_to_hello_is_fetched_afterwards(rooms):
    host = Reader(rooms, seen=None)
    rooms.feeds.receive(Push(CODE, 4, events(4, 4)))
    host.seen = 0
    rooms.feeds.offer(CODE, 3, events(1, 3))
    await rooms.answer(Synced(4, 2, events(3, 4), []))
    assert host.got == events(1, 4)


async def test_quiet_room_is_asked_whether_its_last_push_was_lost(rooms):
    host, now = Reader(rooms), asyncio.get_running_loop().time()
    rooms.feeds.sync_quiet(now, 600)
    await settle()
    assert rooms.asked == []
    rooms.feeds.sync_quiet(now + 600, 600)
    await rooms.answer(Synced(4, 1, events(4, 4), []))
    assert host.got == events(4, 4)


async def test_busy_room_does_not_hide_a_quiet_one_that_came_after_it(rooms):
    now = asyncio.get_running_loop().time()
    Reader(rooms)
    rooms.feeds.enter("ABC999", Reader(rooms, 2))
    rooms.feeds.sync_quiet(now + 300, 600)
    rooms.feeds.receive(Push(CODE, 4, events(4, 4)))
    rooms.feeds.sync_quiet(now + 600, 600)
    assert (await rooms.answer(Synced(4, 0, [], []))).code == "ABC999"
    assert rooms.asked == []


async def test_only_the_replaced_socket_is_turned_away_by_a_push_or_by_a_sync(rooms):
    first, second, third = (Reader(rooms, number) for number in (1, 2, 3))
    rooms.feeds.receive(Unseat(CODE, 1))
    rooms.feeds.sync(CODE)
    await rooms.answer(Synced(3, 0, [], unseated=[2]))
    assert (first.refusals, second.refusals, third.refusals) == (["replaced"], ["replaced"], [])


async def test_sockets_of_a_room_that_is_gone_are_turned_away(rooms):
    host = Reader(rooms)
    rooms.feeds.sync_all()
    await rooms.answer(Refusal("no-such-room", "Gone."))
    assert host.refusals == ["no-such-room"]


async def test_room_is_forgotten_with_its_last_socket(rooms):
    host = Reader(rooms)
    rooms.feeds.leave(CODE, host)
    rooms.feeds.receive(Push(CODE, 4, events(4, 4)))
    assert (len(rooms.feeds), host.got) == (0, [])


@pytest.mark.parametrize(
    ("synced", "refusals", "got"),
    [
        (Synced(5, 2, events(4, 5), []), [], events(4, 5)),
        (Synced(3, 0, [], []), ["internal-error"], events(4, 4)),
        (Synced(5, 2, events(4, 5, at=9), []), ["internal-error"], events(4, 4)),
        (Synced(4, 1, events(4, 4), [1], {"host": 99}), ["internal-error"], events(4, 4)),
        (Synced(4, 1, events(4, 4), [1], {}), ["internal-error"], events(4, 4)),
        (Synced(4, 1, events(4, 4), [1], {"host": 101}), ["replaced"], events(4, 4)),
    ],
    ids=["the same", "shorter", "grown another way", "older holder", "no holder", "newer holder"],
)
async def test_after_an_outage_a_socket_goes_on_only_in_the_room_that_it_saw(rooms, synced, refusals, got):
    host = Reader(rooms)
    rooms.feeds.receive(Push(CODE, 4, events(4, 4)))
    rooms.outages += 1
    rooms.feeds.receive(Push(CODE, 5, events(5, 5, at=9)))
    assert (await rooms.answer(synced)).since == 3
    assert (host.refusals, host.got) == (refusals, got)
