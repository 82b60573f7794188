from fleetfire_rooms.room.context import MAX_CONNECTS
from tests.services.rooms.room.playroom import Playroom
from tests.services.rooms.room.test_commands import refusal_of


def test_back_follows_only_an_away():
    room = Playroom()
    assert room.connect("host") == []
    assert room.connect("host", "west") == []
    assert room.hang_up("host") == ["AWAY"]
    assert room.connect("host") == ["BACK"]


def test_late_close_of_old_socket_keeps_resumed_seat():
    room = Playroom().battle()
    old = room.connections["host"]
    room.connect("host", "west")
    assert room.hang_up("host", connection=old) == []
    assert room.say("host", "FIRE", cells=["A1"]) == ["FIRED"]


def test_older_attempt_of_the_same_client_is_turned_away():
    room = Playroom()
    room.connect("host", client="tab", attempt=2)
    assert refusal_of(room.connect, "host", "west", client="tab", attempt=1) == "replaced"
    assert room.connect("host", "west", client="other tab", attempt=1) == []


def test_older_hello_from_another_gateway_is_turned_away_even_without_an_attempt():
    room = Playroom()
    room.connect("host")
    assert refusal_of(room.connect, "host", "west", at=room.now - 1) == "unavailable"


def test_older_socket_of_the_same_gateway_is_turned_away_whatever_its_date():
    room = Playroom()
    room.numbers = 7
    room.connect("host")
    room.numbers = 6
    assert refusal_of(room.connect, "host", at=room.now + 500) == "unavailable"


def test_connection_dated_by_a_clock_that_was_ahead_does_not_lock_its_seat():
    room = Playroom()
    room.connect("host", at=room.now + 300_000)
    assert room.connect("host", "west") == []


def test_sync_cannot_revive_a_socket_that_has_closed():
    room = Playroom().battle()
    room.hang_up("host")
    assert room.sync("host") == []


def test_seat_of_a_silent_gateway_is_away_until_that_gateway_speaks_again():
    room = Playroom().battle()
    room.silent_since["west"] = room.now
    assert room.wait(9.5) == []
    assert room.wait(1) == ["AWAY"]
    assert room.last("AWAY")["seat"] == "guest"
    del room.silent_since["west"]
    assert room.sync("guest") == ["BACK"]


def test_seat_may_connect_so_often_in_a_sliding_minute():
    room = Playroom(settings={"connect_permits_per_minute": 2})
    room.join()
    room.connect("host")
    room.wait(30)
    room.connect("host")
    room.wait(29)
    assert refusal_of(room.connect, "host") == "rate-limited"
    room.connect("guest")
    room.wait(1)
    room.connect("host")
    assert refusal_of(room.connect, "host") == "rate-limited"


def test_seat_that_spends_its_reconnects_loses_and_does_not_void_the_game():
    room = Playroom(settings={"connect_permits_per_minute": 10_000}).battle()
    for _ in range(MAX_CONNECTS - 1):
        room.connect("guest")
    room.hang_up("guest")
    assert refusal_of(room.connect, "guest") == "rate-limited"
    room.wait(120)
    assert room.result() == ("host", "abandoned")
