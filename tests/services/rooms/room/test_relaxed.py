import pytest

from fleetfire.server.refusal import Refusal
from fleetfire_rooms.room.sleep import is_asleep
from tests.services.rooms.room.playroom import SECOND, Playroom

DAY = 24 * 3600


def relaxed(**setup):
    return Playroom(relaxed=True, read_ms=7 * DAY * SECOND, **setup)


def left_alone(room):
    for seat in ("host", "guest"):
        room.hang_up(seat)
    return room


def test_being_away_never_loses_and_the_round_has_no_lifetime():
    room = left_alone(relaxed().battle())
    for seat, kind in (("host", "FIRE"), ("guest", "REPORT"), ("guest", "FIRE")):
        assert is_asleep(room.room)
        assert room.wait(6 * DAY) == []
        room.connect(seat)
        assert not is_asleep(room.room)
        room.report(seat) if kind == "REPORT" else room.say(seat, "FIRE", cells=["A1"])
        assert room.next["deadline"] == room.now + 7 * DAY * SECOND
        room.hang_up(seat)


def test_whoever_is_awaited_for_a_week_loses_and_the_result_is_kept_for_another():
    room = left_alone(relaxed().battle())
    assert room.wait(7 * DAY) == ["FINISHED"]
    assert (room.result(), room.last("FINISHED")["limit"]) == (("guest", "timed_out"), "turn")
    assert room.events[-1]["expires"] == {"room": room.now + 7 * DAY * SECOND}
    assert room.wait(7 * DAY - 1) == []
    assert room.wait(1) == ["CLOSED"]


def test_invitation_lasts_a_day():
    room = relaxed()
    assert room.wait(DAY - 1) == []
    assert room.wait(1) == ["FINISHED", "CLOSED"]
    assert room.last("FINISHED")["limit"] == "join"


def test_room_that_one_has_left_stays_until_the_other_has_seen_how_it_ended():
    room = relaxed().battle()
    room.hang_up("guest")
    assert room.say("host", "LEAVE") == ["LEFT", "FINISHED"]
    room.wait(6 * DAY)
    room.connect("guest")
    with pytest.raises(Refusal, match="has left"):
        room.say("guest", "REMATCH")
    assert room.say("guest", "LEAVE") == ["LEFT", "CLOSED"]


def test_room_closes_at_once_if_the_other_is_there_to_see_it():
    assert relaxed().battle().say("host", "LEAVE") == ["LEFT", "FINISHED", "CLOSED"]


def test_verified_winner_has_a_week_to_come_and_prove_it():
    room = relaxed(verified=True).battle()
    room.hang_up("host")
    assert room.say("guest", "RESIGN") == ["RESIGNED", "CLAIMED"]
    assert room.wait(6 * DAY) == []
    room.connect("host")
    room.reveal("host")
    assert room.result() == ("host", "resigned")


def test_long_game_of_many_visits_never_runs_out_of_connections():
    room = relaxed(rules={}).battle()
    water = {seat: [c for c in room.rules.board.names if c not in room.cells(seat)] for seat in room.fleets}
    for _ in range(60):
        for shooter, defender in (("host", "guest"), ("guest", "host")):
            for _ in range(10):
                room.wait(60)
                room.connect(shooter)
            room.say(shooter, "FIRE", cells=[water[defender].pop()])
            room.report(defender)
    assert room.numbers > 1200
