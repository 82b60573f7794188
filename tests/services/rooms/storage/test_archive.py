import asyncio
import json
from random import Random

import pytest
from msgspec.structs import replace

from fleetfire.server.broker import StreamSpec
from fleetfire_rooms.storage.archive import UNPACKED
from fleetfire_rooms.storage.packed import ARCHIVE
from fleetfire_rooms.storage.records import ROOM_LOG, Damaged
from tests.services.rooms.room.playroom import CODE
from tests.services.rooms.storage.replica import RETENTION, Replica, chat


def everything(_):
    return True


async def keys(broker):
    return [list(await broker.stream(spec).keys()) for spec in (ROOM_LOG, UNPACKED, ARCHIVE)]


async def test_closed_room_is_one_entry_with_the_same_events(broker, replica):
    await replica.change(chat("Zoë 🍀", "\u2028"))
    before = await replica.events_after(0)
    await replica.close()
    assert await keys(broker) == [[], [], [CODE]]
    assert await Replica(broker).events_after(0) == before + replica.published[2:]
    assert (await Replica(broker).log.load(CODE)).room.closing == "operator"


async def test_rooms_that_close_together_are_purged_one_at_a_time(broker, replica, monkeypatch):
    codes, steps, purge = [f"ABC99{digit}" for digit in "2345"], [], replica.log.purge

    async def slow_purge(code):
        steps.append("begun")
        await asyncio.sleep(0.01)
        await purge(code)
        steps.append("ended")

    monkeypatch.setattr(replica.log, "purge", slow_purge)
    for code in codes:
        await replica.open(code)
    await asyncio.gather(*map(replica.close, codes))
    assert steps == ["begun", "ended"] * 4
    assert sorted(await broker.stream(ARCHIVE).keys()) == codes


async def test_neither_a_repeat_nor_a_tournaments_game_waits_behind_a_slow_purge(broker, monkeypatch):
    replica, begun, may_end = Replica(broker), asyncio.Event(), asyncio.Event()
    purge = replica.log.purge

    async def slow_purge(code):
        if code == CODE:
            begun.set()
            await may_end.wait()
        await purge(code)

    monkeypatch.setattr(replica.log, "purge", slow_purge)
    await replica.open()
    await replica.open("ABC999")
    game = await replica.log.load("ABC999")
    game.room = replace(game.room, setup=replace(game.room.setup, kept=True))
    closing = asyncio.create_task(replica.close())
    await begun.wait()
    await replica.archive.add(await replica.log.load(CODE))
    await replica.archive.add(game)
    assert list(await replica.log.packed.kept.keys()) == ["ABC999"]
    may_end.set()
    await closing
    assert await keys(broker) == [[], [], [CODE]]


async def test_room_too_large_for_one_entry_is_kept_whole(broker, replica):
    rng = Random(1)
    for _ in range(8):
        await replica.change(chat(*(rng.randbytes(100).hex() for _ in range(1000))))
    await replica.close()
    assert await keys(broker) == [[], [], [CODE, f"{CODE}-0", f"{CODE}-1"]]
    assert (await Replica(broker).events_after(0))[3:] == replica.published
    await replica.archive.tidy(replica.now() + RETENTION, everything)
    assert await keys(broker) == [[], [], []]


async def test_room_keeps_its_records_while_an_older_replica_runs_and_is_packed_after(broker):
    replica = Replica(broker, may_pack=False)
    await replica.open()
    await replica.close()
    events = await replica.events_after(0)
    await replica.archive.tidy(replica.now(), everything)
    assert await keys(broker) == [[CODE], [CODE], []]
    await Replica(broker).archive.tidy(replica.now(), everything)
    assert await keys(broker) == [[], [], [CODE]]
    assert await replica.events_after(0) == events


async def test_junk_stops_no_purging_and_purges_no_live_room(broker, replica):
    await broker.stream(ARCHIVE).append("junk", b"\xc1")
    await broker.stream(ARCHIVE).append("newer", b"\x91\x09")
    for key in ("junk", CODE):
        await broker.stream(UNPACKED).append(key, b"not a time")
    await replica.open("ABC999")
    await replica.close("ABC999")
    await replica.archive.tidy(replica.now() + RETENTION - 1, everything)
    assert await keys(broker) == [[CODE], [], ["ABC999", "newer"]]
    await replica.archive.tidy(replica.now() + RETENTION, everything)
    assert await keys(broker) == [[CODE], [], ["newer"]]


async def test_operator_closes_a_damaged_room_and_its_place_is_free(broker, replica):
    await replica.quota.take(CODE, "someone")
    await broker.stream(ROOM_LOG).append(CODE, b'[2,2,[1],[{"cut')
    with pytest.raises(Damaged):
        await replica.change(chat("hello?"))
    await replica.close()
    assert await keys(broker) == [[], [], []]
    assert [await broker.stream(StreamSpec(name)).size() for name in ("cap", "shares")] == [0, 0]


async def test_operator_closes_a_room_in_a_full_store_and_its_players_are_told(broker, replica):
    await replica.change(chat(*"x" * 50))
    broker.max_bytes = (await replica.log.usage()).used
    await replica.close()
    assert json.loads(replica.published[-1])["type"] == "CLOSED"
    assert (await replica.events_after(3)) == replica.published


async def test_place_that_is_another_rooms_since_a_restore_is_not_given_back(replica):
    cap_entry, share_entry = await replica.quota.take("ABC999", "someone")
    await replica.quota.live.give_back(CODE, cap_entry, share_entry)
    assert (await replica.quota.live.cap.size(), await replica.quota.live.shares.size()) == (1, 1)


async def test_room_that_is_half_purged_is_read_from_the_archive(broker):
    replica = Replica(broker, may_pack=False)
    await replica.open()
    await replica.close()
    events = await replica.events_after(0)
    await replica.log.packed.put((await replica.log.load(CODE)).room, events)
    await broker.stream(ROOM_LOG).remove(1)
    assert await Replica(broker).events_after(0) == events
