from random import Random

import pytest

from fleetfire.protocol.events import Back
from fleetfire.server.refusal import Refusal
from fleetfire_rooms.room.change import Change
from fleetfire_rooms.storage import budget
from fleetfire_rooms.storage.packed import ARCHIVE
from tests.services.rooms.storage.replica import Replica, chat

CODES = [f"ABC99{last}" for last in "23456789"]


def noise(kilobytes):
    """Chat that is about this large once compressed."""
    rng = Random(kilobytes)
    return chat(*(rng.randbytes(100).hex() for _ in range(kilobytes * 9)))


def a_step_of_play(room, context):
    change = Change(room, context)
    change.tell(Back(seat="host"))
    return change.outcome()


@pytest.fixture(params=["the setting", "the broker's limit"])
def small(request, broker):
    """A replica on a store of 1 MiB."""
    if request.param == "the setting":
        return Replica(broker, store_max_mb=1)
    broker.max_bytes = 2**20
    return Replica(broker)


async def open_room(replica, code):
    await replica.quota.take(code, None)
    await replica.budget.admit(100)
    await replica.open(code)


async def test_oldest_replays_go_first_and_then_new_rooms_are_refused(broker, small):
    closed = [f"ABC88{last}" for last in "23456"]
    for code in closed:
        await small.open(code)
        await small.change(noise(90), code)
        await small.close(code)
    await small.budget.review()
    assert list(await broker.stream(ARCHIVE).keys()) == closed

    for code in CODES[:3]:
        await open_room(small, code)
    assert list(await broker.stream(ARCHIVE).keys()) == closed[1:]

    for code in CODES[3:6]:
        await open_room(small, code)
    with pytest.raises(Refusal, match="storage is nearly full"):
        await open_room(small, CODES[6])
    assert await broker.stream(ARCHIVE).size() == 0


async def test_store_that_is_short_refuses_chat_only_where_much_is_stored_and_never_play(small):
    for code in CODES[:2]:
        await small.open(code)
    await small.change(noise(310), CODES[0])
    await small.budget.review()
    with pytest.raises(Refusal, match="chat and rematches must wait"):
        await small.change(chat("more"), CODES[0])
    await small.change(a_step_of_play, CODES[0])
    await small.change(chat("hi"), CODES[1])


async def test_room_that_has_stored_its_most_can_play_on_but_not_chat(broker, replica, monkeypatch):
    monkeypatch.setattr(budget, "MAX_ROOM_BYTES", 20_000)
    await replica.change(noise(10))
    with pytest.raises(Refusal, match="stored all that one may"):
        await Replica(broker).change(chat("more"))
    await replica.change(a_step_of_play)
