import asyncio

import pytest

from devtools import eventually
from fleetfire.server.broker import Conflict, Full, StreamSpec
from tests.lib.server.broker.races import tally


async def emptied(log):
    async def is_empty():
        return await log.size() == 0

    await eventually(is_empty, timeout=10)


@pytest.mark.parametrize("limit", ["max_entries", "max_per_key"])
async def test_sixty_simultaneous_appends_fill_a_quota_exactly(join, name, limit):
    logs = [(await join()).stream(StreamSpec(name, **{limit: 25})) for _ in range(3)]
    assert await tally(log.append("a", b"") for log in logs * 20) == {"stored": 25, Full: 35}
    await logs[0].remove(7)
    assert await tally(log.append("a", b"") for log in logs * 20) == {"stored": 1, Full: 59}


async def test_each_key_has_its_own_quota_within_the_streams(stream):
    log = stream(max_entries=5, max_per_key=2)
    await tally(log.append(key, b"") for key in "aaabbbccc")
    assert await log.keys() == {"a": 2, "b": 2, "c": 1}


async def test_conflict_comes_before_full(stream):
    log = stream(max_entries=1)
    await log.append("a", b"")
    with pytest.raises(Conflict):
        await log.append("a", b"", after=0)
    with pytest.raises(Full):
        await log.append("a", b"", after=1)


async def test_bucket_replaces_an_entry_even_when_full(stream):
    bucket = stream(latest_only=True, max_entries=2)
    assert await tally(bucket.append(key, b"") for key in "abac") == {"stored": 3, Full: 1}
    assert (await bucket.keys(), await bucket.get(1)) == ({"a": 1, "b": 1}, None)


async def test_entries_age_out_and_give_their_quota_back(stream):
    log, clock = stream(max_per_key=1, max_age_seconds=0.3), asyncio.get_running_loop().time
    for _ in range(2):
        began = clock()
        assert await tally(log.append("a", b"") for _ in range(2)) == {"stored": 1, Full: 1}
        await emptied(log)
        assert clock() - began >= 0.29


@pytest.mark.parametrize("limit", ["max_entries", "max_per_key"])
@pytest.mark.parametrize(("old", "new"), [(4, 6), (8, 6), (8, 2), (None, 6), (None, 2), (4, None)])
async def test_changed_count_takes_effect(stream, limit, old, new):
    before = stream(**{limit: old})
    await tally(before.append("a", b"") for _ in range(4))
    after = stream(**{limit: new})
    outcomes = await tally(after.append("a", b"") for _ in range(10))
    assert outcomes["stored"] == (max(new - 4, 0) if new else 10)
    # Servers differ on whether a stream that is over `max_entries` loses its oldest.
    expected = [(2, 3), (4, 1)] if (limit, new) == ("max_entries", 2) else [(new or 14, 3 if new == 2 else 1)]
    assert (await after.size(), (await after.first()).seq) in expected


@pytest.mark.parametrize("old", [None, 3600])
async def test_shorter_age_takes_effect_on_what_is_stored(stream, old):
    await stream(max_age_seconds=old).append("a", b"")
    await emptied(stream(max_age_seconds=0.2))


@pytest.mark.parametrize("new", [None, 3600])
async def test_longer_age_takes_effect_on_what_is_stored(broker, stream, name, new):
    await stream(max_age_seconds=1).append("a", b"")
    log = stream(max_age_seconds=new)
    await log.append("a", b"")
    hourglass = broker.stream(StreamSpec(f"{name}-hourglass", max_age_seconds=1))
    await hourglass.append("a", b"")
    await emptied(hourglass)
    assert await log.size() == 2


async def test_stream_becomes_a_bucket_and_back(stream):
    await tally(stream(max_per_key=3).append("a", b"") for _ in range(3))
    bucket = stream(latest_only=True)
    await bucket.append("a", b"")
    assert await bucket.size() == 1
    with pytest.raises(Full):
        await stream(max_per_key=1).append("a", b"")


async def test_old_replica_does_not_undo_a_new_replicas_limit(stream):
    old, new = stream(max_entries=1), stream(max_entries=3)
    await old.append("a", b"")
    await new.append("a", b"")
    assert await tally(old.append("a", b"") for _ in range(3)) == {"stored": 1, Full: 2}
