"""Two v2 seats, each on a gateway of its own."""

import time

import pytest

from tests.wire import FLEET, SHIP_CELLS, WATER, problem


def awaited(event):
    return event["next"] and (event["next"]["action"], event["next"]["seats"])


async def test_welcome_is_followed_by_the_rooms_opening(serve):
    table = await serve(messages_per_second=7, message_burst=11)
    before = time.time() * 1000 - 1
    host = await table.sit(await table.create(name="Ada"))

    now, limits = host.welcome["now"], {"messagesPerSecond": 7, "messageBurst": 11}
    assert {"seat": "host", "head": 3, "lastId": 0, "limits": limits}.items() <= host.welcome.items()
    assert host.story == ["OPENED", "JOINED", "STARTED"]
    assert before <= host.events[0]["at"] <= now <= time.time() * 1000 + 1
    rules = (await table.look_up(host.code))["rules"]
    await host.find("OPENED", game="classic", rules=rules, format=1, roomCode=host.code)
    await host.find("JOINED", seat="host", name="Ada", bot=False)
    await host.find("STARTED", round=1, first="host")
    assert [awaited(event) for event in host.events] == [None, None, ("READY", ["host", "guest"])]


async def test_room_has_no_clock_and_is_neither_verified_nor_watchable_unless_asked(table):
    defaults = {"turnSeconds": None, "readSeconds": 60, "verified": False, "watchable": False}
    asked = {"turnSeconds": 30, "readSeconds": 5, "verified": True, "watchable": True}
    for options, wanted in (({}, defaults), (asked, asked)):
        opened = (await table.replay(await table.create(**options)))[0]
        assert {name: opened[name] for name in wanted} == wanted


async def test_host_can_place_while_it_waits(table):
    host = await table.sit(await table.create())
    assert awaited(await host.command("READY")) == ("READY", ["guest"])
    assert await host.refusal("FIRE", cells=["A1"]) == "CONFLICT"
    guest = await table.sit(await table.join(host.code, name="Grace"))
    await host.find("JOINED", seat="guest", name="Grace", bot=False)
    assert awaited(await guest.command("READY", commitment="a" * 64)) == ("FIRE", ["host"])
    await host.find("READIED", seat="guest", commitment="a" * 64)


async def test_events_say_what_comes_next(table):
    host, guest = await table.battle()
    assert guest.events[-1]["next"] == {"action": "FIRE", "seats": ["host"], "shots": 1}
    fired = await host.fire("E1")
    assert (fired["type"], fired["cells"], fired["next"]["cells"]) == ("FIRED", ["E1"], ["E1"])
    assert awaited(fired) == ("REPORT", ["guest"])
    assert fired["next"]["deadline"] == fired["at"] + 60_000
    assert (await guest.command("CHAT", text="Hm"))["next"] == fired["next"]
    reported = await guest.defend("E1")
    assert (reported["type"], reported["results"]) == ("REPORTED", [{"cell": "E1", "outcome": "HIT"}])
    assert reported["next"] == {"action": "FIRE", "seats": ["guest"], "shots": 1}


@pytest.mark.parametrize("host_wins", [True, False])
async def test_whole_game_is_the_same_events_for_both_seats_and_the_replay(table, host_wins):
    host, guest = await table.battle()
    winner = host if host_wins else guest

    answers = await table.play(host, guest, winner=winner)

    assert [answer["ship"] for answer in answers if answer["outcome"] == "SUNK"] == list(FLEET)
    for client in (host, guest):
        await client.find("FINISHED", winner=winner.seat, reason="sunk", next=None)
    assert (host.story[-2], host.events[-2]["next"]) == ("REPORTED", None)
    assert host.events == guest.events == await table.replay(guest.ticket)
    assert [event["at"] for event in host.events] == sorted(event["at"] for event in host.events)
    assert await guest.refusal("FIRE", cells=["F5"]) == await host.refusal("FIRE", cells=["F5"]) == "CONFLICT"


async def test_game_ends_once_the_hits_equal_the_fleets_cells(table):
    host, guest = await table.battle(rules={"again": "hit"})
    for cell in SHIP_CELLS:
        await host.fire(cell)
        await guest.command("REPORT", results=[{"outcome": "HIT"}])
    await host.find("FINISHED", winner="host", reason="sunk")


async def test_more_misses_than_there_is_water_lose_as_cheated(table):
    host, guest = await table.battle(rules={"size": 5, "salvo": 10})
    cells = [f"{row}{column}" for row in "AB" for column in range(1, 6)]
    await host.fire(*cells[:8])
    assert awaited(await guest.command("REPORT", results=[{"outcome": "MISS"}] * 8)) == ("FIRE", ["guest"])
    await table.shoot(guest, host, "A1")
    await host.fire(cells[8])
    await guest.command("REPORT", results=[{"outcome": "MISS"}])
    await host.find("FINISHED", winner="host", reason="cheated")


async def test_chat_reaches_both_seats_as_written(table):
    host, guest = await table.pair()
    for text in ("x" * 200, "\U0001f6a2" * 100, "\U0001f469\u200d\U0001f680", ' <b>"\\,"n":1} '):
        chatted = await host.command("CHAT", text=text)
        assert chatted == await guest.find("CHATTED", seat="host", text=text)


async def test_resigning_loses_the_round_and_keeps_the_room(table):
    host, guest = await table.battle()
    await host.fire("A1")
    resigned = await host.command("RESIGN")
    assert (resigned["type"], resigned["next"]) == ("RESIGNED", None)
    await guest.find("FINISHED", winner="guest", reason="resigned")
    assert await guest.refusal("REPORT", results=[{"outcome": "HIT"}]) == "CONFLICT"
    assert await guest.refusal("RESIGN") == "CONFLICT"
    await guest.command("CHAT", text="Again?")


async def test_second_offer_starts_a_fresh_round_with_the_other_seat_first(table):
    host, guest = await table.battle()
    assert await host.refusal("REMATCH") == "CONFLICT"
    await table.play(host, guest, winner=host)

    assert (await guest.command("REMATCH"))["type"] == "REMATCH_OFFERED"
    assert await guest.refusal("REMATCH") == await guest.refusal("READY") == "CONFLICT"
    assert (await host.command("REMATCH"))["next"] is None

    assert awaited(await guest.find("STARTED", round=2, first="guest")) == ("READY", ["host", "guest"])
    assert await host.refusal("READY", id=1) == "CONFLICT"
    await host.command("READY")
    await guest.command("READY")
    await table.play(guest, host, winner=guest)
    await host.find("FINISHED", winner="guest", reason="sunk")
    assert host.story.count("FINISHED") == 2


async def test_leaving_forfeits_the_round_and_closes_the_room(table):
    host, guest = await table.battle()
    await guest.command("LEAVE")
    for client in (host, guest):
        assert await client.close_code() == 1000
        assert client.story[-3:] == ["LEFT", "FINISHED", "CLOSED"]
        await client.find("FINISHED", winner="host", reason="abandoned")
        await client.find("CLOSED", reason="left", next=None)


async def test_leaving_after_the_round_does_not_finish_it_again(table):
    host, guest = await table.battle()
    await guest.command("RESIGN")
    await host.command("LEAVE")
    assert await guest.close_code() == 1000
    assert guest.story[-4:] == ["RESIGNED", "FINISHED", "LEFT", "CLOSED"]


async def test_closed_room_answers_only_for_its_replay(table):
    host = await table.sit(await table.create())
    await host.command("LEAVE")
    await host.find("FINISHED", winner=None, reason="abandoned")
    assert await host.close_code() == 1000

    for method, path in (("GET", "rooms/{}"), ("GET", "v2/rooms/{}"), ("POST", "v2/rooms/{}/seats")):
        response = await table.http.request(method, "/api/" + path.format(host.code))
        assert problem(response) == (404, "no-such-room")
    late = await table.open(host.code)
    await late.send("HELLO", token=host.ticket["token"])
    assert await late.rest() == ([], 4004)
    assert await table.replay(host.ticket) == host.events


async def test_ids_may_skip_but_never_repeat_or_fall(table):
    host, guest = await table.pair()
    await host.command("CHAT", id=5, text="five")
    for stale in (5, 4):
        assert await host.refusal("CHAT", id=stale, text="five") == "CONFLICT"
    assert await host.refusal("FIRE", id=9, cells=["A1"]) == "CONFLICT"
    await host.command("CHAT", id=6, text="A refused id is not used up")
    await guest.command("CHAT", id=1, text="Each seat counts for itself")
    assert guest.story.count("CHATTED") == 3


async def test_commands_sent_without_waiting_are_applied_in_order(table):
    host, guest = await table.pair()
    for number in range(1, 16):
        await host.send("CHAT", id=number, text=str(number))
    await guest.find("CHATTED", id=15)
    assert [event["id"] for event in guest.events if event["type"] == "CHATTED"] == list(range(1, 16))


async def test_leave_counts_though_its_sender_closes_at_once(table):
    host, guest = await table.battle()
    await host.send("LEAVE", id=2)
    await host.close()
    await guest.find("CLOSED", reason="left")


async def test_ping_is_answered_and_is_no_event(table):
    host, _ = await table.pair()
    before = await table.replay(host.ticket)
    await host.send("PING")
    assert await host.find("PONG") == {"v": 2, "type": "PONG"}
    assert await table.replay(host.ticket) == before


async def test_seat_may_reveal_its_fleet_after_the_round_and_never_during_it(table):
    reveal = {
        "salt": "0123456789abcdef0123456789abcdef",
        "fleet": [
            {"ship": "CRUISER", "cells": ["A8", "A9", "A10"]},
            {"ship": "PATROL_BOAT", "cells": ["B1", "C1"]},
        ],
    }
    fleet = [{"ship": "CRUISER", "shape": ["***"]}, {"ship": "PATROL_BOAT", "shape": ["**"]}]
    host, guest = await table.pair(rules={"fleet": fleet})
    await host.command("READY", commitment="9f6679a678f9e0f91ed1c65253f115ddc66e0d6c4ffd59ccd25a3107f770b620")
    await guest.command("READY", commitment="0" * 64)
    assert await host.refusal("REVEAL", **reveal) == "CONFLICT"
    await guest.command("RESIGN")

    for client, honest in ((host, True), (guest, False)):
        await client.command("REVEAL", **reveal)
        await guest.find("REVEALED", seat=client.seat, honest=honest, **reveal)
    assert await host.refusal("REVEAL", **reveal) == "CONFLICT"


async def test_ai_takes_the_guests_seat_plays_reveals_and_accepts_a_rematch(table):
    host = await table.sit(await table.create(ai="easy"))
    await host.find("JOINED", seat="guest", bot=True)
    assert problem(await table.http.post(f"/api/v2/rooms/{host.code}/seats")) == (409, "seat-taken")
    await host.command("READY")
    assert (await host.find("READIED", seat="guest"))["commitment"]
    await host.fire(WATER[0])
    await host.result()
    await host.find("FIRED", seat="guest")
    await host.command("RESIGN")
    await host.find("REVEALED", seat="guest", honest=True)
    await host.command("REMATCH")
    await host.find("STARTED", round=2, first="guest")
