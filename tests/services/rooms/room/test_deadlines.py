import pytest
from msgspec.structs import replace

from fleetfire_rooms.room import deadlines
from fleetfire_rooms.room.presence import make_up_for_delay
from fleetfire_rooms.room.waits import time_used
from tests.services.rooms.room.playroom import SECOND, Playroom


def outage(room, seconds):
    """Time passes with no replica to see it."""
    room.now += seconds * SECOND
    room.steady_since = room.now
    return room.keep(deadlines.expire(room.room, room.context))


def test_host_waits_for_a_guest_until_the_join_timeout_connected_or_not():
    room = Playroom()
    assert room.wait(599) == []
    assert room.wait(1) == ["FINISHED", "CLOSED"]


def test_host_who_left_to_send_the_link_has_the_whole_grace_once_the_guest_comes():
    room = Playroom()
    room.wait(500)
    room.join()
    room.connect("guest")
    assert room.wait(119) == []
    assert room.wait(1) == ["FINISHED", "CLOSED"]
    assert room.result() == ("guest", "abandoned")


def test_room_that_both_have_left_has_no_winner():
    room = Playroom().battle()
    room.hang_up("host")
    room.wait(100)
    room.hang_up("guest")
    assert room.wait(119) == []
    room.wait(1)
    assert room.result() == (None, "abandoned")


def test_turn_clock_runs_on_through_chat_and_absence():
    room = Playroom(turn_ms=30 * SECOND).battle()
    deadline = room.next["deadline"]
    room.wait(10)
    room.say("host", "CHAT", text="thinking")
    room.hang_up("host")
    assert room.next["deadline"] == deadline
    assert room.wait(20) == ["FINISHED"]
    assert room.result() == ("guest", "timed_out")


def test_read_clock_pauses_while_away_and_reconnecting_does_not_reset_it():
    room = Playroom().battle()
    room.say("host", "FIRE", cells=["A1"])
    room.wait(40)
    room.hang_up("guest")
    assert room.wait(100) == []
    room.connect("guest")
    assert room.next["deadline"] == room.now + 20 * SECOND
    room.wait(20)
    assert room.result() == ("host", "timed_out")


def test_placing_clock_starts_when_the_guest_comes_and_is_not_reset_by_the_other_fleet():
    room = Playroom(turn_ms=5 * SECOND)
    room.wait(300)
    room.gather()
    room.wait(50)
    room.ready("host")
    assert room.wait(10) == ["FINISHED"]
    assert room.result() == ("host", "timed_out")


def test_seat_that_used_more_time_loses_when_a_clocked_room_reaches_its_lifetime():
    room = Playroom(turn_ms=50 * SECOND, settings={"room_max_lifetime_minutes": 1}).battle()
    room.wait(35)
    room.say("host", "FIRE", cells=["A1"])
    room.report("guest")
    assert room.wait(25) == ["FINISHED", "CLOSED"]
    assert room.result() == ("guest", "timed_out")


def test_turn_that_ran_out_during_our_outage_starts_again_and_then_fires_once():
    room = Playroom(turn_ms=30 * SECOND).battle()
    assert outage(room, 300) == ["EXTENDED"]
    assert room.next["deadline"] == room.now + 30 * SECOND
    assert room.wait(60) == ["FINISHED"]


def test_short_clock_still_leaves_time_to_come_back_after_an_outage():
    room = Playroom(turn_ms=SECOND).battle()
    outage(room, 5)
    assert room.next["deadline"] == room.now + room.policy.recovery


def test_outage_longer_than_the_lifetime_and_the_grace_loses_no_game():
    room = Playroom().battle()
    room.hang_up("guest", our_fault=True)
    assert outage(room, 2 * 3600) == ["EXTENDED"]
    assert room.events[-1]["expires"]["round"] >= room.now + 3600 * SECOND
    assert room.wait(120) == []
    room.connect("guest")
    room.sink("host")
    assert room.result() == ("guest", "sunk")


def test_turn_does_not_time_out_while_its_gateway_may_be_dead():
    room = Playroom(turn_ms=5 * SECOND).battle()
    room.wait(4)
    room.silent_since["east"] = room.now
    assert room.wait(10) == ["AWAY"]
    assert room.next["deadline"] == room.now + room.policy.recovery


def test_late_word_that_a_seat_had_missed_an_event_does_not_take_its_grace_away():
    room = Playroom(turn_ms=5 * SECOND).battle()
    room.hang_up("host", our_fault=True)
    promised = room.next["deadline"]
    room.wait(2)
    room.keep(make_up_for_delay(room.room, ["host"], room.context))
    assert room.next["deadline"] == promised == room.now + 18 * SECOND


def test_socket_given_up_while_its_gateway_was_frozen_costs_no_time():
    room = Playroom(turn_ms=5 * SECOND).battle()
    room.now += 6 * SECOND
    room.woke_at["east"] = room.now
    room.hang_up("host")
    assert room.next["deadline"] == room.now + room.policy.recovery


def test_leaving_a_gateway_that_has_just_woken_restarts_the_clock_once():
    room = Playroom(turn_ms=5 * SECOND).battle()
    room.now += 4 * SECOND
    room.woke_at["east"] = room.now
    assert room.connect("host", "west") == ["EXTENDED"]
    room.wait(4)
    assert room.connect("host", "east") + room.connect("host", "west") == []
    assert room.wait(1) == ["FINISHED"]


@pytest.mark.parametrize("is_known_to_be_away", [True, False])
def test_seat_that_any_gateway_may_have_kept_out_gets_the_grace_once(is_known_to_be_away):
    room = Playroom(turn_ms=5 * SECOND).battle()
    if is_known_to_be_away:
        room.hang_up("host")
    room.wait(1)
    room.slow_at["west"] = room.now
    assert room.wait(4) == ["EXTENDED"]
    assert room.next["deadline"] == room.now + room.policy.recovery
    assert room.wait(room.policy.recovery / SECOND) == ["FINISHED"]


def test_seat_that_may_be_knocking_at_a_frozen_gateway_is_waited_for():
    room = Playroom(turn_ms=5 * SECOND).battle()
    room.hang_up("host")
    room.wait(1)
    room.silent_since["west"] = room.now
    assert room.wait(4) == ["EXTENDED"]


def test_player_who_keeps_the_server_slow_gains_a_minute_at_most_and_is_charged_for_it():
    room = Playroom(turn_ms=5 * SECOND).battle()
    for _ in range(64):
        room.slow_at["east"] = room.now
        assert "FINISHED" not in room.wait(1)
    assert time_used(room.room, "host", room.now) == 64 * SECOND
    room.slow_at["east"] = room.now
    assert room.wait(1) == ["FINISHED"]


@pytest.mark.parametrize("setup", [{"turn_ms": 60 * SECOND}, {"relaxed": True}])
def test_slow_seating_long_before_the_deadline_adds_no_time(setup):
    room = Playroom(**setup).battle()
    room.hang_up("host")
    room.wait(30)
    room.slow_at["west"] = room.now
    assert room.wait(30) == ["FINISHED"]


def test_our_ai_never_loses_on_the_clock_but_its_opponent_can():
    room = Playroom(turn_ms=5 * SECOND).battle()
    room.room = replace(room.room, guest=replace(room.room.guest, bot=True))
    room.say("host", "FIRE", cells=["A1"])
    room.report("guest")
    room.hang_up("guest")
    assert room.wait(10) == ["EXTENDED"]
    room.connect("guest")
    room.say("guest", "FIRE", cells=["A1"])
    room.report("host")
    assert room.wait(5) == ["FINISHED"]
    assert room.result() == ("guest", "timed_out")


def test_gateway_shutdown_restarts_the_clock_of_the_seat_it_sends_away():
    room = Playroom(turn_ms=30 * SECOND).battle()
    room.wait(29)
    room.hang_up("host", our_fault=True)
    assert room.next["deadline"] == room.now + 30 * SECOND
