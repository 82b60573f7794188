"""HELLO, resuming, watching and replays."""

import pytest

from tests.system.samples import BAD_CODES, UNUSED_CODE
from tests.wire import problem

BAD_TOKENS = ("wrong", "", "x" * 3000, "*.>", "\u00e9\x00")


async def turned_away(table, code, **hello):
    client = await table.open(code)
    await client.offer("HELLO", **hello)
    frames, close_code = await client.rest()
    assert frames == []
    return close_code


async def test_bad_code_closes_with_4400(table):
    for code in BAD_CODES:
        assert await turned_away(table, code, token="any") == 4400, code


async def test_no_such_room_closes_with_4004(table):
    assert await turned_away(table, UNUSED_CODE, token="any") == await turned_away(table, UNUSED_CODE) == 4004


async def test_bad_token_closes_with_4401_and_changes_nothing(table):
    host, guest = await table.battle(watchable=True)
    before = await table.replay(host.ticket)
    for token in (*BAD_TOKENS, (await table.create())["token"]):
        assert await turned_away(table, host.code, token=token) == 4401, token
    assert await table.replay(host.ticket) == before
    assert await table.shoot(host, guest, "A1") == {"outcome": "HIT"}


async def test_frames_before_hello_and_a_second_hello_get_conflict(table):
    ticket = await table.create()
    host = await table.open(ticket["roomCode"])
    assert await host.refusal("READY") == "CONFLICT"
    await host.send("PING")
    assert await host.error() == "CONFLICT"
    await host.hello(token=ticket["token"])
    await host.send("HELLO", token=ticket["token"])
    assert await host.error() == "CONFLICT"
    await host.command("READY")


async def test_malformed_hello_may_be_corrected(table):
    ticket = await table.create()
    host = await table.open(ticket["roomCode"])
    for fields in (
        {"since": -1},
        {"since": "0"},
        {"token": 7},
        {"client": ""},
        {"attempt": 1.5},
        {"seat": "host"},
    ):
        await host.send("HELLO", **{"token": ticket["token"], **fields})
        assert await host.error() == "VALIDATION", fields
    assert (await host.hello(token=ticket["token"], client=None))["seat"] == "host"


async def test_seat_resumes_on_another_gateway_from_the_last_event_it_saw(table):
    host, guest = await table.battle()
    await host.fire("A1")
    host.drop()
    await guest.find("AWAY", seat="host")
    await guest.defend("A1")

    resumed = await table.resume(host, gateway=-1)

    assert resumed.welcome["lastId"] == 2
    await resumed.find("BACK", seat="host")
    await guest.find("BACK", seat="host")
    assert resumed.story == ["AWAY", "REPORTED", "BACK"]
    assert host.events + resumed.events == guest.events
    assert await resumed.refusal("FIRE", id=2, cells=["A1"]) == "CONFLICT"
    assert await table.shoot(guest, resumed, "J10") == {"outcome": "MISS"}


@pytest.mark.parametrize("gateway", [0, -1], ids=["same gateway", "other gateway"])
async def test_second_client_takes_the_seat_and_the_first_gets_4409(table, gateway):
    host, guest = await table.battle()
    resumed = await table.resume(host, gateway)
    assert await host.close_code() == 4409
    assert await table.shoot(resumed, guest, "A1") == {"outcome": "HIT"}
    assert not {"AWAY", "BACK"} & set(guest.story)


async def test_older_attempt_of_the_same_client_disturbs_nothing(table):
    ticket = await table.create()
    host = await table.sit(ticket, client="phone", attempt=2)
    assert await turned_away(table, host.code, token=ticket["token"], client="phone", attempt=1) == 4409
    assert (await host.command("READY"))["n"] == 4


async def test_since_beyond_the_head_hides_no_later_event(table):
    ticket = await table.create()
    host = await table.sit(ticket, since=1000)
    host.n = host.welcome["head"]
    assert (await host.command("READY"))["n"] == 4


async def test_shutdown_closes_with_1012(serve, servers):
    table = await serve()
    host, guest = await table.battle()
    silent = await table.open(host.code)
    await servers.aclose()
    assert [await client.close_code() for client in (host, guest, silent)] == [1012] * 3


async def test_room_that_is_not_watchable_closes_a_spectator_with_4401(table):
    assert await turned_away(table, (await table.create())["roomCode"]) == 4401


async def test_spectator_sees_every_event_but_no_chat_and_cannot_act(table):
    host, guest = await table.battle(watchable=True)
    await host.command("CHAT", text="secret before")
    spectator = await table.watch(host.code)
    assert spectator.welcome["seat"] is None
    assert await spectator.refusal("RESIGN") == await spectator.refusal("CHAT", text="Boo") == "VALIDATION"
    await guest.command("CHAT", text="secret after")
    await host.command("LEAVE")

    assert await spectator.close_code() == await guest.close_code() == 1000
    without_text = [
        {name: value for name, value in event.items() if name != "text"} for event in guest.events
    ]
    assert spectator.events == without_text == await table.replay(host.ticket)
    assert "secret" not in "".join(spectator.texts)


async def test_replay_needs_a_token_of_its_room(table):
    ticket, stranger = await table.create(), await table.create()
    path = f"/api/v2/rooms/{ticket['roomCode']}/replay"
    assert problem(await table.http.get(path, params={"token": ticket["token"]})) == (401, "bad-token")
    for value in (
        "Bearer",
        "Bearer wrong",
        b"Bearer \xff",
        f"Bearer {stranger['token']}",
        f"Basic {ticket['token']}",
    ):
        response = await table.http.get(path, headers={"Authorization": value})
        assert problem(response) == (401, "bad-token")
        assert response.headers["WWW-Authenticate"].startswith("Bearer")
    assert (
        await table.http.get(path, headers={"Authorization": f"bearer {ticket['token']}"})
    ).status_code == 200


async def test_replay_of_a_watchable_room_is_json_lines_for_anyone_and_holds_no_token(table):
    host, guest = await table.pair(watchable=True)
    response = await table.http.get(f"/api/v2/rooms/{host.code}/replay")
    assert response.text == "".join(f"{text}\n" for text in guest.texts[1:])
    assert host.ticket["token"] not in response.text and guest.ticket["token"] not in response.text


async def test_replay_of_a_v1_game_holds_none_of_its_text(table):
    new = await table.sit(await table.create(watchable=True))
    old = await table.open_v1(new.code, "client")
    await old.send("HELLO")
    await old.send("ERROR", code="FATAL", detail="secret")
    await old.send("CHAT", text="secret")
    await new.find("CHATTED", text="secret")
    assert "secret" not in (await table.get_replay(new.ticket)).text
