import asyncio

import pytest

from fleetfire.server.broker import MAX_PAYLOAD, Conflict, Entry, StreamSpec, Unavailable
from tests.lib.server.broker.races import tally


async def test_new_stream_is_empty(stream):
    log = stream()
    assert [await log.last("a"), await log.first(), await log.first("a"), await log.get(1)] == [None] * 4
    assert (await log.size(), await log.keys()) == (0, {})


async def test_entries_are_read_by_key_and_by_number(stream):
    log = stream()
    a1, b2, a3 = entries = [Entry(1, "a", b"\xff\r\n"), Entry(2, "b", b""), Entry(3, "a", b"three")]
    assert [await log.append(entry.key, entry.data) for entry in entries] == [1, 2, 3]
    assert [await log.get(seq) for seq in range(-1, 5)] == [None, None, a1, b2, a3, None]
    assert [await log.first(start=start) for start in range(5)] == [a1, a1, b2, a3, None]
    assert [await log.first("a", start=start) for start in range(5)] == [a1, a1, a3, a3, None]
    assert [await log.last(key) for key in "abA"] == [a3, b2, None]
    assert (await log.size(), await log.keys()) == (3, {"a": 2, "b": 1})


async def test_largest_entry_comes_back_whole(stream):
    log = stream()
    await log.append("a", bytes(MAX_PAYLOAD), after=0)
    assert await log.last("a") == (1, "a", bytes(MAX_PAYLOAD))


async def test_append_after_anything_but_the_keys_last_entry_conflicts(stream):
    log = stream()
    await log.append("a", b"", after=0)
    await log.append("b", b"", after=0)
    for key, after in [("a", 0), ("a", 2), ("a", 9), ("c", 2)]:
        with pytest.raises(Conflict):
            await log.append(key, b"", after=after)
    assert await log.append("a", b"", after=1) == 3


async def test_appends_tried_together_each_succeed_or_fail_by_themselves(stream):
    log = stream()
    await log.append("a", b"first")
    appends = [("a", b"late", 0), ("b", b"new", 0), ("a", b"second", 1), ("a", b"rival", 1)]
    results = await log.append_all(appends)
    assert [r if isinstance(r, int) else type(r) for r in results] == [Conflict, 2, 3, Conflict]
    assert [await log.last(key) for key in "ab"] == [(3, "a", b"second"), (2, "b", b"new")]


async def test_one_writer_wins_each_race(join, name):
    logs = [(await join()).stream(StreamSpec(name)) for _ in range(4)]
    for last in range(25):
        outcomes = await tally(log.append("room", b"", after=last) for log in logs * 5)
        assert outcomes == {"stored": 1, Conflict: 19}
    assert await logs[0].size() == 25


async def test_read_then_write_really_races_and_retries_lose_nothing(stream):
    log, conflicts = stream(latest_only=True), 0

    async def increment():
        nonlocal conflicts
        while True:
            entry = await log.last("count") or Entry(0, "count", b"0")
            try:
                return await log.append("count", b"%d" % (int(entry.data) + 1), after=entry.seq)
            except Conflict:
                conflicts += 1

    await asyncio.gather(*(increment() for _ in range(20)))
    assert (await log.last("count")).data == b"20"
    assert conflicts > 0


async def test_appends_in_flight_together_keep_their_order_and_their_answers(stream):
    log = stream()
    seqs = await asyncio.gather(*(log.append(f"key{number}", b"") for number in range(2000)))
    assert seqs == list(range(1, 2001))
    assert await log.keys() == {f"key{number}": 1 for number in range(2000)}


async def test_removing_takes_one_entry_and_may_be_repeated(stream):
    log = stream()
    for key in "aaab":
        await log.append(key, b"")
    for seq in (2, 2, 1, 1, 4, 4, 0, 99):
        await log.remove(seq)
    assert await log.first() == await log.first("a") == await log.last("a") == (3, "a", b"")
    assert await log.first(start=4) is None
    assert await log.append("b", b"", after=0) == 5


async def test_counting_and_walking_survive_the_removal_of_a_keys_newest_entry(stream):
    log = stream(max_per_key=3)
    for key in "aaab":
        await log.append(key, b"")
    await log.remove(3)
    await log.remove(1)
    assert [(await log.first(start=start)).seq for start in (1, 3)] == [2, 4]
    assert await log.keys() == {"a": 1, "b": 1}
    assert (await tally(log.append("a", b"") for _ in range(5)))["stored"] == 2


async def test_purged_key_starts_afresh_but_numbers_keep_rising(stream):
    log = stream()
    for key in "aba":
        await log.append(key, b"")
    await log.purge("a")
    await log.purge("never")
    assert (await log.keys(), await log.last("a")) == ({"b": 1}, None)
    with pytest.raises(Conflict):
        await log.append("a", b"", after=3)
    await log.purge("b")
    assert await log.append("a", b"", after=0) == 4


async def test_cancelling_one_first_use_does_not_fail_another(stream):
    log = stream()
    impatient, patient = asyncio.create_task(log.size()), asyncio.create_task(log.append("a", b""))
    await asyncio.sleep(0)
    impatient.cancel()
    assert await patient == 1


async def test_closed_broker_is_unavailable(broker, stream, queue):
    log, jobs = stream(), queue()
    await log.append("a", b"")
    await broker.close()
    assert not broker.connected
    await broker.publish("a", b"dropped")
    for call in (log.append("a", b""), log.last("a"), log.size(), jobs.take(1, wait_seconds=60)):
        with pytest.raises(Unavailable):
            await call
    assert broker.generation == 0
    await broker.connect()
    assert (broker.generation, await log.size()) == (1, 1)
