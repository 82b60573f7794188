"""Bad frames get their answer, and the room stays as it was."""

import json

import pytest

from tests.system.samples import BAD_TEXTS, NOT_FRAMES, padded

MISS = {"outcome": "MISS"}

# Frames whose id cannot be read, so that the ERROR cannot name it.
NAMELESS = (
    {"type": "PING"},
    {"v": "2", "type": "PING"},
    {"v": 2, "type": "PING", "extra": 1},
    {"v": 2, "type": "RESIGN"},
    *({"v": 2, "type": "RESIGN", "id": bad} for bad in (0, -1, "9", 9.0, True, None, [9], 2**53, 10**400)),
)
NEVER_RIGHT = (
    *((kind, {}) for kind in ("SHOT", "QUIT", "resign", "FIRED", "WELCOME", "FIRE", "REPORT", "CHAT", None)),
    ("RESIGN", {"seat": "guest"}),
    ("LEAVE", {"v1": {}}),
    *(("READY", {"commitment": bad}) for bad in ("", "A" * 64, "a" * 63, "a" * 64 + "\n", 1)),
    ("READY", {"fleet": []}),
    *(("FIRE", {"cells": [bad]}) for bad in ("a1", "K1", "A11", "A0", "A01", "A1\n", "A\u0661", "", 1, None)),
    *(("FIRE", {"cells": bad}) for bad in ([], "A1", ["A1", "A1"], ["A1", "A2"], ["A1"] * 500, {"A1": 1})),
    *(("FIRE", {"cells": ["A1"], "weapon": bad}) for bad in ("bomb", "laser", 1)),
    *(("REPORT", {"results": bad}) for bad in ([], MISS, [MISS, MISS], [None], [{}], ["MISS"])),
    ("REPORT", {"results": [{"outcome": "GAME_OVER", "ship": "CARRIER"}]}),
    ("REPORT", {"results": [{"outcome": "SUNK"}]}),
    ("REPORT", {"results": [{"outcome": "SUNK", "ship": "RAFT"}]}),
    ("REPORT", {"results": [{"outcome": "HIT", "ship": "CARRIER"}]}),
    ("REPORT", {"results": [{**MISS, "cell": "A1"}]}),
    ("DRAW", {"from": "A1", "to": "A2"}),
    ("REVEAL", {"salt": "short", "fleet": []}),
    *(("CHAT", {"text": bad}) for bad in ("", "x" * 201, "\U0001f6a2" * 101)),
)


@pytest.mark.parametrize("shot_pending", [False, True])
async def test_frame_that_could_never_be_right_gets_validation_and_changes_nothing(table, shot_pending):
    host, guest = await table.battle()
    if shot_pending:
        await host.fire("A1")
    before = await table.replay(host.ticket)

    for client in (host, guest):
        for text in (*NOT_FRAMES, *map(json.dumps, NAMELESS)):
            await client.socket.send(text)
            error = await client.find("ERROR")
            assert (error["code"], error["id"]) == ("VALIDATION", None), text
        for kind, fields in NEVER_RIGHT:
            assert await client.refusal(kind, **fields) == "VALIDATION", (kind, fields)
        for text in BAD_TEXTS:
            await client.send("CHAT", id=9, text=text)
            assert await client.error() == "VALIDATION", text

    assert await table.replay(host.ticket) == before
    await (guest.defend("A1") if shot_pending else host.fire("A1"))


async def test_command_that_is_not_right_now_gets_conflict_and_costs_no_turn(table):
    host, guest = await table.pair()
    await host.command("READY")
    assert await host.refusal("READY") == await host.refusal("FIRE", cells=["A1"]) == "CONFLICT"
    await guest.command("READY")
    assert (
        await guest.refusal("FIRE", cells=["A1"])
        == await guest.refusal("REPORT", results=[MISS])
        == "CONFLICT"
    )
    await host.fire("A1")
    assert (
        await host.refusal("FIRE", cells=["A2"]) == await host.refusal("REPORT", results=[MISS]) == "CONFLICT"
    )
    assert await guest.refusal("FIRE", cells=["A1"]) == "CONFLICT"
    await guest.defend("A1")
    await table.shoot(guest, host, "A1")
    assert await host.refusal("FIRE", cells=["A1"]) == "CONFLICT"
    await host.fire("A2")

    assert host.story[4:] == ["READIED", "READIED", "FIRED", "REPORTED", "FIRED", "REPORTED", "FIRED"]
    assert host.events == await table.replay(host.ticket)


async def test_host_who_is_alone_cannot_resign(table):
    host = await table.sit(await table.create())
    assert await host.refusal("RESIGN") == await host.refusal("REMATCH") == "CONFLICT"


async def test_verified_room_needs_a_commitment(table):
    host, _ = await table.pair(verified=True)
    assert await host.refusal("READY") == "VALIDATION"
    await host.command("READY", commitment="a" * 64)


async def test_frame_of_4096_bytes_is_read(table):
    host, _ = await table.pair()
    await host.socket.send(padded('{"v":2,"type":"PING"}', 4096))
    await host.find("PONG")


@pytest.mark.parametrize(
    ("frame", "errors", "close_code"),
    [
        (b'{"v":2,"type":"PING"}', [], 1003),
        (padded('{"v":2,"type":"PING"}', 4097), [], 1009),
        ('{"v":1,"type":"HELLO"}', ["VERSION_MISMATCH"], 1002),
    ],
    ids=["binary", "big", "other version"],
)
async def test_fatal_frame_costs_the_socket_but_not_the_seat(table, frame, errors, close_code):
    host, guest = await table.battle()
    for client in (await table.open(host.code), host):
        await client.socket.send(frame)
        assert await client.close_code() == close_code
        assert [frame["code"] for frame in client.frames if frame["type"] == "ERROR"] == errors
    await guest.find("AWAY", seat="host")
    assert await table.shoot(await table.resume(host), guest, "A1") == {"outcome": "HIT"}
