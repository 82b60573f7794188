import asyncio
import json

import pytest

from fleetfire.server.broker import Unavailable
from fleetfire.server.refusal import Refusal
from fleetfire_rooms.storage import cache
from tests.services.rooms.room.playroom import CODE
from tests.services.rooms.storage.replica import Replica, chat


def numbers(events):
    return [json.loads(event)["n"] for event in events]


async def test_any_tail_is_read_back_across_records_of_one_event_or_several(broker, replica):
    for count in (1, 3, 1, 2) * 10:
        await replica.change(chat(*"x" * count))
    for since in range(75):
        assert numbers(await Replica(broker).events_after(since)) == list(range(since + 1, 74))


async def test_long_history_that_is_kept_still_grows_and_serves_older_heads(replica):
    earlier = await replica.change(chat(*"x" * 400))
    assert len(await replica.events_after(0)) == 403
    await replica.change(chat("y"))
    assert numbers(await replica.events_after(2)) == list(range(3, 405))
    assert numbers(await replica.log.history.after(earlier, 0)) == list(range(1, 404))


async def test_events_that_were_let_go_are_read_again(replica, monkeypatch):
    monkeypatch.setattr(cache, "MAX_KEPT_EVENTS", 5)
    stored = await replica.change(chat(*"x" * 10))
    await replica.log.cache.trim()
    assert stored.events.texts == []
    await replica.change(chat("y"))
    assert numbers(await replica.events_after(1)) == list(range(2, 15))


async def test_room_that_is_purged_during_a_reading_is_asked_for_again_and_is_gone(replica):
    stored = await replica.change(chat("x"))
    stored.events = cache.KeptEvents(stored.room.head, [])
    await replica.log.purge(CODE)
    with pytest.raises(Unavailable):
        await replica.log.history.after(stored, 0)
    with pytest.raises(Refusal, match="no room"):
        await replica.events_after(0)


async def test_piled_up_requests_read_a_room_once_though_another_replica_writes(broker, replica, monkeypatch):
    for _ in range(100):
        await replica.change(chat("x"))
    other, reads = Replica(broker), []
    await other.log.load(CODE)
    read = other.log.history._read_after
    monkeypatch.setattr(other.log.history, "_read_after", lambda *asked: reads.append(asked) or read(*asked))

    answers = await asyncio.gather(*(other.events_after(0) for _ in range(10)))
    assert [numbers(answer) for answer in answers] == [list(range(1, 104))] * 10
    await replica.change(chat("y"))
    assert numbers(await other.events_after(0)) == list(range(1, 105))
    assert len(reads) == 1


async def test_piled_up_requests_load_a_room_that_is_in_no_cache_once(broker, replica, monkeypatch):
    await replica.change(chat("x"))
    log, reads = Replica(broker).log, []
    read = log._read

    async def read_slowly(entry):
        reads.append(entry)
        await asyncio.sleep(0.01)
        return await read(entry)

    monkeypatch.setattr(log, "_read", read_slowly)
    assert [stored.room.head for stored in await asyncio.gather(*(log.load(CODE) for _ in range(10)))] == [
        4
    ] * 10
    assert len(reads) == 1


async def test_room_is_loaded_while_its_past_is_being_read(broker, replica, monkeypatch):
    for _ in range(100):
        await replica.change(chat("x"))
    other, began = Replica(broker), asyncio.Event()

    async def read_for_ever(*_):
        began.set()
        await asyncio.Future()

    monkeypatch.setattr(other.log.history, "_read_after", read_for_ever)
    reading = asyncio.create_task(other.events_after(0))
    await began.wait()
    await replica.change(chat("y"))
    async with asyncio.timeout(10):
        assert (await other.log.load(CODE)).room.head == 104
    reading.cancel()
