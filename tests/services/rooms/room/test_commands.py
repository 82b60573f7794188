import pytest
from msgspec.structs import replace

from fleetfire.server.refusal import Refusal
from fleetfire_rooms.room import commands
from fleetfire_rooms.room.context import MAX_CHATS, MAX_EVENTS_FOR_REMATCH
from tests.services.rooms.room.playroom import Playroom


def refusal_of(action, *arguments, **fields):
    with pytest.raises(Refusal) as caught:
        action(*arguments, **fields)
    return caught.value.reason


def test_only_the_last_event_of_a_command_says_what_is_awaited():
    room = Playroom().battle()
    room.say("host", "RESIGN")
    room.say("host", "REMATCH")
    assert room.say("guest", "REMATCH") == ["REMATCH_OFFERED", "STARTED"]
    offered, started = room.events[-2:]
    assert (offered["next"], offered["id"]) == (None, room.ids["guest"])
    assert started["next"] == {"action": "READY", "seats": ["host", "guest"]}
    assert (started["round"], started["first"], "id" in started) == (2, "guest", False)


def test_gateway_retry_is_not_applied_twice():
    room = Playroom().battle()
    shot = room.request("host", "FIRE", cells=["A1"])
    assert room.submit(*shot) == ["FIRED"]
    room.report("guest")
    assert room.submit(*shot) == []


def test_retry_of_the_command_that_closed_the_room_is_still_known():
    room = Playroom().battle()
    leave = room.request("host", "LEAVE")
    assert room.submit(*leave) == ["LEFT", "FINISHED", "CLOSED"]
    assert room.submit(*leave) == []


def test_straggling_copy_of_a_refused_command_is_not_applied_when_its_time_comes():
    room = Playroom().battle()
    room.say("host", "FIRE", cells=["A1"])
    gateway, early = room.request("host", "FIRE", cells=["A2"])
    assert refusal_of(room.submit, gateway, early) == "not-now"
    room.keep(commands.rule_out(room.room, gateway, early))
    room.report("guest")
    room.say("guest", "FIRE", cells=["A1"])
    room.report("host")
    assert refusal_of(room.submit, gateway, early) == "not-now"
    assert room.say("host", "FIRE", cells=["A2"]) == ["FIRED"]


def test_command_from_a_replaced_connection_does_nothing():
    room = Playroom().battle()
    shot = room.request("host", "FIRE", cells=["A1"])
    room.connect("host", "west")
    assert refusal_of(room.submit, *shot) == "replaced"


def test_spent_chat_budget_stops_neither_the_other_seat_nor_the_game():
    room = Playroom().battle()
    for _ in range(MAX_CHATS):
        room.say("guest", "CHAT", text="again")
    assert refusal_of(room.say, "guest", "CHAT", text="once more") == "not-now"
    assert room.say("host", "CHAT", text="quiet at last") == ["CHATTED"]
    room.sink("guest")
    assert room.result() == ("host", "sunk")


def test_long_log_refuses_a_rematch_but_lets_the_round_end():
    room = Playroom().battle()
    room.room = replace(room.room, head=MAX_EVENTS_FOR_REMATCH)
    room.sink("guest")
    assert room.result() == ("host", "sunk")
    assert refusal_of(room.say, "host", "REMATCH") == "not-now"


def test_more_misses_than_water_loses_as_cheated():
    room = Playroom().battle()
    water = iter(cell for cell in room.rules.board.names if cell not in room.cells("host"))
    for cell in room.rules.board.names:
        room.say("host", "FIRE", cells=[cell])
        if "FINISHED" in room.say("guest", "REPORT", results=[{"outcome": "MISS"}]):
            break
        room.say("guest", "FIRE", cells=[next(water)])
        room.report("host")
    assert (cell, room.result()) == ("E4", ("host", "cheated"))
