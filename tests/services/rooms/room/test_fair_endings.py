from contextlib import suppress
from random import Random

import pytest

from fleetfire.server.refusal import Refusal
from tests.services.rooms.room.playroom import SECOND, START, Playroom

# The default time to answer a shot, and to be away.
READ, AWAY = 60, 120


def after_the_sinking_shot(after_seconds=0, **setup):
    """The host has fired at the guest's last cell, and the guest has yet to answer."""
    room = Playroom(verified=True, **setup).battle()
    first, last = room.cells("guest")
    room.say("host", "FIRE", cells=[first])
    room.report("guest")
    water = next(cell for cell in room.rules.board.names if cell not in room.cells("host"))
    room.say("guest", "FIRE", cells=[water])
    room.report("host")
    room.wait(after_seconds)
    room.say("host", "FIRE", cells=[last])
    return room


def is_asked_for_proof(room, seat):
    return room.next and (room.next["action"], room.next["seats"]) == ("REVEAL", [seat])


@pytest.mark.parametrize("seed", range(300))
def test_whatever_a_sunk_seat_does_with_its_socket_and_its_time_it_soon_loses(seed):
    rng = Random(seed)
    # Some games are about to reach their lifetime, with the winner the slower thinker.
    room = after_the_sinking_shot(rng.choice([0, 3590]), turn_ms=rng.choice([None, 3600 * SECOND]))
    give_up_at = room.now + (READ + AWAY + 2) * SECOND
    while room.room.finished_at is None:
        assert room.now <= give_up_at
        if is_asked_for_proof(room, "host"):
            room.reveal("host")
            continue
        with suppress(Refusal):
            rng.choices(
                [
                    lambda: room.hang_up("guest"),
                    lambda: room.connect("guest", rng.choice(["east", "west"])),
                    lambda: room.say("guest", "CHAT", text="one moment"),
                    lambda: room.reveal("guest"),
                    lambda: room.report("guest"),
                ],
                [10, 10, 2, 2, 0.3],
            )[0]()
        pause = rng.choice([0.01, 1, 30]) if room.room.player("guest").present else rng.choice([1, 60, 119])
        until = room.now + pause * SECOND
        while room.now < until and room.room.in_play:
            room.wait(min(1, pause))
    assert room.result()[0] == "host"


def test_absences_during_one_answer_add_up_and_both_seats_are_told_the_true_time():
    room = after_the_sinking_shot()
    fired_at = room.now
    room.hang_up("guest")
    room.wait(100)
    room.connect("guest")
    room.wait(1)
    room.hang_up("guest")
    assert room.events[-1]["expires"]["guest"] == fired_at + (1 + AWAY) * SECOND
    assert room.wait(20) == ["CLAIMED"]
    assert room.last("CLAIMED")["limit"] == "away"


@pytest.mark.parametrize("giving_up", ["RESIGN", "LEAVE"])
def test_sunk_seat_gains_nothing_when_its_opponent_gives_up(giving_up):
    room = after_the_sinking_shot()
    room.say("host", giving_up)
    room.reveal("guest")
    assert room.result() == (None, "abandoned")


@pytest.mark.parametrize("giving_up", ["RESIGN", "LEAVE"])
def test_winner_who_is_away_for_its_proof_is_no_cheat_and_the_one_who_gave_up_does_not_win(giving_up):
    room = Playroom(verified=True).battle()
    room.hang_up("host")
    room.say("guest", giving_up)
    room.wait(AWAY)
    assert (room.result(), room.last("FINISHED")["limit"]) == ((None, "abandoned"), "proof")


def test_one_who_resigned_does_not_win_even_against_a_cheat():
    room = Playroom(verified=True).battle()
    room.say("guest", "RESIGN")
    room.reveal("host", salt="f" * 32)
    assert room.result() == (None, "cheated")


def test_sunk_seat_does_not_win_because_the_winner_lost_its_connection():
    room = Playroom(verified=True).battle()
    room.sink("guest")
    room.hang_up("host")
    room.wait(AWAY)
    assert room.result() == (None, "abandoned")


@pytest.mark.parametrize(
    ("setup", "scene", "limit"),
    [
        ({}, lambda room: None, "join"),
        ({}, lambda room: room.battle().hang_up("guest"), "away"),
        ({}, lambda room: room.battle().say("host", "FIRE", cells=["A1"]), "answer"),
        ({"turn_ms": 30 * SECOND}, lambda room: room.gather(), "placing"),
        ({"turn_ms": 30 * SECOND}, lambda room: room.battle(), "turn"),
        ({}, lambda room: room.battle(), "lifetime"),
    ],
)
def test_round_ends_at_the_earliest_time_that_was_told_and_says_which_limit_it_was(setup, scene, limit):
    room = Playroom(**setup)
    scene(room)
    told = next(event["expires"] for event in reversed(room.events) if "expires" in event)
    earliest = min([*told.values(), (room.next or {}).get("deadline", START * 2)])
    room.wait(2 * 3600)
    assert (room.last("FINISHED")["at"], room.last("FINISHED")["limit"]) == (earliest, limit)


@pytest.mark.parametrize("going", ["LEAVE", "RESIGN", "hanging up", "never moving"])
def test_quick_match_that_never_began_has_no_result(going):
    room = Playroom(quick_match=True, verified=True, turn_ms=60 * SECOND)
    room.connect("host")
    room.ready("host")
    room.join()
    room.connect("guest")
    room.ready("guest")
    if going == "hanging up":
        room.hang_up("host")
    elif going != "never moving":
        room.say("host", going)
    room.wait(60 if going == "never moving" else 10)
    assert (room.result(), room.last("CLOSED")["reason"]) == ((None, "abandoned"), "no_show")
