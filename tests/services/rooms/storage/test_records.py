import json

import pytest
from msgspec.json import encode

from fleetfire_rooms.storage.records import ROOM_LOG, Damaged, TooNew
from fleetfire_rooms.storage.room_log import RoomLog
from tests.services.rooms.room.playroom import CODE
from tests.services.rooms.storage.replica import Recording


async def entries(broker):
    stream, found = broker.stream(ROOM_LOG), []
    while entry := await stream.first(CODE, start=found[-1].seq + 1 if found else 1):
        found.append(entry)
    return found


def a_long_evening():
    scene = Recording(rules={}, verified=True, turn_ms=60_000).battle()
    for loser in ("guest", "host"):
        for _ in range(4):
            scene.wait(14)
            scene.connect("host")
            scene.say("guest", "CHAT", text="Zoë's turn 🍀")
        scene.sink(loser)
        for seat in ("host", "guest")[:: 1 if loser == "guest" else -1]:
            scene.reveal(seat)
        for seat in ("host", "guest"):
            scene.say(seat, "REMATCH")
        scene.new_fleets()
        for seat in ("host", "guest"):
            scene.ready(seat)
    return scene


async def test_replica_with_no_cache_finds_the_same_room_after_every_step(broker):
    scene, log, stored = a_long_evening(), RoomLog(broker), None
    for outcome in scene.unstored:
        [stored] = await log.append([(stored, outcome)])
        read = await RoomLog(broker).load(CODE)
        assert read.room == outcome.room
        assert (read.size, read.snapshot_at, read.setup_seq) == (stored.size, stored.snapshot_at, 1)
    assert [json.loads(event) for event in await log.history.after(read, 0)] == scene.events


async def test_rules_are_stored_once_in_the_setup_and_once_in_the_first_event(broker):
    await a_long_evening().store_in(RoomLog(broker))
    assert [entry.seq for entry in await entries(broker) if b"touching" in entry.data] == [1]


async def test_room_of_version_1_goes_on_in_version_2(broker):
    scene, stream, trail = Recording().battle(), broker.stream(ROOM_LOG), []
    for revision, outcome in enumerate(scene.unstored, 1):
        events = [json.loads(event) for event in outcome.events]
        record = {"version": 1, "revision": revision, "trail": trail, "events": events, "room": outcome.room}
        trail = [await stream.append(CODE, encode(record)), *trail]
        await stream.append("ABC999", b"another room's")
    scene.unstored = []
    for _ in range(100):
        scene.say("host", "CHAT", text="hi")
    await scene.store_in(RoomLog(broker))

    log = RoomLog(broker)
    stored = await log.load(CODE)
    assert stored.room == scene.room
    assert [json.loads(event) for event in await log.history.after(stored, 0)] == scene.events


@pytest.mark.parametrize("data", [b'[3,{"any":"shape"}]', b'{"version":3}'])
async def test_later_version_is_not_taken_for_damage(broker, data):
    await broker.stream(ROOM_LOG).append(CODE, data)
    with pytest.raises(TooNew):
        await RoomLog(broker).find(CODE)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"",
        lambda data: b"\xff\x00" * 9,
        lambda data: b"[]",
        lambda data: b'{"version":1}',
        lambda data: data.replace(b'\\"size\\":5', b'\\"size\\":99'),
        lambda data: data.replace(b'"code":"ABC234"', b'"code":"ABC999"'),
        lambda data: data.replace(b'"type":"naval"', b'"type":"line","mover":"host","path":[]'),
        lambda data: b"[2,7,[40,1],[],{}]",
        lambda data: b"[2,2,[1],[],{}]",
        lambda data: b"[2,1,[],[],{}]",
    ],
)
async def test_record_that_is_wrong_in_any_way_is_damage(broker, spoil):
    log, stream = RoomLog(broker), broker.stream(ROOM_LOG)
    [whole] = await Recording().store_in(log)
    await stream.purge(CODE)
    assert spoil(whole.data) != whole.data
    await stream.append(CODE, spoil(whole.data))
    with pytest.raises(Damaged):
        await log.find(CODE)
    assert (list(log.damage.rooms), log.cache) == ([CODE], {})
