import pytest

from fleetfire_rooms.matchmaking.entries import decode_entry
from fleetfire_rooms.matchmaking.queue import QUEUE_VERSION, REMEMBERED, REMEMBERED_MS, MatchQueue
from fleetfire_rooms.storage.records import TooNew


def test_old_requests_are_forgotten_and_the_waiting_host_is_not():
    queue = MatchQueue().with_newcomer("early", 0).with_newcomer("late", REMEMBERED_MS)
    assert {player: sent.host for player, sent in queue.recent.items()} == {"late": "early"}


def test_crowd_does_not_grow_the_record_without_end():
    queue = MatchQueue()
    for player in range(REMEMBERED + 5):
        queue = queue.with_newcomer(str(player), 0)
    assert list(queue.recent) == [str(player) for player in range(5, REMEMBERED + 5)]


def test_later_version_is_declined_whatever_its_shape():
    with pytest.raises(TooNew):
        decode_entry(b'{"version": 3, "waiting": 7}', MatchQueue, QUEUE_VERSION)


def test_queue_is_in_the_first_version_unless_several_wait():
    one = MatchQueue().with_newcomer("tab", 0, "browser")
    two = one.with_newcomer("other tab", 0, "browser")
    assert [queue.version for queue in (one, two, two.without("tab"))] == [1, 2, 1]
