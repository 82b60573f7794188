from fleetfire_rooms.room.strangers import join_stranger, withdraw
from tests.services.rooms.room.playroom import Playroom


def stranger_comes(room):
    return room.keep(join_stranger(room.room, "guest", None, room.context))


def test_host_that_has_not_connected_is_matched_for_five_seconds_only():
    prompt, late = Playroom(quick_match=True), Playroom(quick_match=True)
    prompt.wait(5)
    late.wait(5.25)
    assert stranger_comes(prompt) == ["JOINED"]
    assert stranger_comes(late) == ["FINISHED", "CLOSED"]


def test_connected_host_is_matched_however_long_it_has_waited():
    room = Playroom(quick_match=True)
    room.connect("host")
    room.wait(500)
    assert stranger_comes(room) == ["JOINED"]
    assert stranger_comes(room) == []


def test_matched_seat_that_never_connects_closes_the_room_after_ten_seconds():
    room = Playroom(quick_match=True)
    room.connect("host")
    stranger_comes(room)
    assert room.wait(9.75) == []
    assert room.wait(0.25) == ["FINISHED", "CLOSED"]
    assert (room.result(), room.last("CLOSED")["reason"]) == ((None, "abandoned"), "no_show")


def test_waiting_host_that_goes_away_frees_its_room():
    room = Playroom(quick_match=True)
    room.connect("host")
    room.hang_up("host")
    room.wait(10)
    assert room.last("CLOSED")["reason"] == "no_show"


def test_stranger_who_says_it_is_a_bot_runs_out_of_time_as_anyone_does():
    room = Playroom(quick_match=True, turn_ms=60_000)
    room.connect("host")
    room.keep(join_stranger(room.room, "guest", None, room.context, says_bot=True))
    assert room.last("JOINED")["bot"]
    room.connect("guest")
    room.ready("host")
    assert room.wait(60) == ["FINISHED", "CLOSED"]


def test_match_that_has_begun_cannot_be_withdrawn_from():
    room = Playroom(quick_match=True)
    room.connect("host")
    stranger_comes(room)
    room.connect("guest")
    room.ready("guest")
    assert withdraw(room.room, "guest", room.context).room.closed
    room.ready("host")
    assert room.keep(withdraw(room.room, "guest", room.context)) == []
