"""A v1 host meets a v2 guest."""

import pytest

from fleetfire.protocol import frames, v1
from fleetfire.protocol.closes import Close
from fleetfire.protocol.framing import FrameError
from fleetfire_gateway.sockets.v1_translator import V1Translator


def hear(translator, kind, **fields):
    translator.read({"type": kind, "next": None} | fields)
    return translator.take_frames()


def say(translator, frame):
    command = translator.command_for(frame)
    translator.accepted(frame)
    return command


@pytest.fixture
def host():
    host = V1Translator("host")
    assert hear(host, "JOINED", seat="guest") == [v1.Hello()]
    say(host, v1.Hello())
    return host


def test_frames_wait_until_the_seat_has_said_hello():
    guest = V1Translator("guest")
    assert hear(guest, "JOINED", seat="host") + hear(guest, "READIED", seat="host") == []
    say(guest, v1.Hello())
    assert guest.take_frames() == [v1.Hello(), v1.Ready()]


def test_result_carries_the_seq_of_its_shot_and_a_seq_must_rise(host):
    assert say(host, v1.Shot(seq=9, coord="B2")) == frames.Fire(id=2, cells=["B2"])
    assert hear(host, "REPORTED", seat="guest", results=[{"outcome": "MISS"}]) == [
        v1.Result(seq=9, outcome="MISS")
    ]
    with pytest.raises(FrameError, match="above 9"):
        host.command_for(v1.Shot(seq=9, coord="B3"))


def test_only_the_shot_that_awaits_a_result_can_be_answered(host):
    assert hear(host, "FIRED", seat="guest", cells=["C3"]) == [v1.Shot(seq=1, coord="C3")]
    with pytest.raises(FrameError, match="No shot with that seq"):
        host.command_for(v1.Result(seq=2, outcome="MISS"))
    assert say(host, v1.Result(seq=1, outcome="MISS")).results[0].outcome == "MISS"


def test_last_sinking_is_held_until_the_next_event_shows_that_the_game_is_over(host):
    say(host, v1.Shot(seq=1, coord="B2"))
    assert hear(host, "REPORTED", seat="guest", results=[{"outcome": "SUNK", "ship": "CARRIER"}]) == []
    assert hear(host, "FINISHED", winner="host", reason="sunk") == [
        v1.Result(seq=1, outcome="GAME_OVER", ship="CARRIER")
    ]
    assert host.ending is None


@pytest.mark.parametrize(
    ("kind", "fields", "told", "code"),
    [
        ("LEFT", {"seat": "guest", "id": 1}, [v1.Quit()], Close.NORMAL),
        ("LEFT", {"seat": "guest"}, [], Close.PEER_GONE),
        ("FINISHED", {"winner": "host", "reason": "resigned"}, [v1.Quit()], Close.NORMAL),
        ("FINISHED", {"winner": "host", "reason": "abandoned"}, [], Close.PEER_GONE),
        ("CLOSED", {"reason": "expired"}, [], Close.GOING_AWAY),
    ],
)
def test_each_ending_has_its_v1_form(host, kind, fields, told, code):
    assert (hear(host, kind, **fields), host.ending.code) == (told, code)
