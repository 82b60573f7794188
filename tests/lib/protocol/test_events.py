import json
from typing import get_args

import pytest

from fleetfire.games.facts import Next, Result
from fleetfire.protocol import events
from fleetfire.protocol.events import for_spectator, parse_server_frame, stamp
from fleetfire.protocol.frames import Limits, Outage, Pong, Welcome
from fleetfire.protocol.framing import encode
from tests.lib.games.examples import SALT, placed, rules_with

ROOM = {"format": 1, "room_code": "ABC234", "game": "classic", "turn_seconds": None, "read_seconds": 60}
OPTIONS = {"verified": False, "watchable": True, "quick_match": False}
BY_SEAT_ALONE = (events.Away, events.Back, events.Resigned, events.RematchOffered, events.Left)

EVENTS = [
    events.Opened(rules=rules_with(), **ROOM, **OPTIONS),
    events.Opened(rules=rules_with(ammo=9, salvo="own_ships"), **ROOM, **OPTIONS),
    events.Joined(seat="guest", name=None, bot=False),
    events.Started(round=1, first="host"),
    *(event(seat="host") for event in BY_SEAT_ALONE),
    events.Readied(seat="host", commitment="a" * 64, id=1),
    events.Fired(seat="host", cells=["A1"], weapon="incendiary", aflame=["A1"], ammo=0),
    events.Reported(seat="guest", results=[Result(cell="A1", outcome="SUNK", ship="CARRIER")]),
    events.Drew(seat="host", start="A1", end="B2"),
    events.Chatted(seat="host", text='"Ahoy" 😀'),
    events.Gust(toward="east", forecast="south"),
    events.Extended(),
    events.Claimed(winner="host", reason="sunk"),
    events.Revealed(seat="host", salt=SALT, fleet=placed("A1"), honest=False),
    events.Finished(winner=None, reason="out_of_ammo"),
    events.Closed(reason="left"),
]


def test_every_kind_of_event_has_a_sample():
    assert {type(event) for event in EVENTS} == set(get_args(events.KnownEvent))


@pytest.mark.parametrize("event", EVENTS, ids=lambda event: event.type)
@pytest.mark.parametrize(
    "awaited", [None, Next(action="FIRE", seats=["host"], shots=1)], ids=["idle", "fire"]
)
def test_stamped_event_reads_back_the_same(event, awaited):
    text = stamp(event, n=3, at=1000, awaited=awaited)
    assert parse_server_frame(text) == event.model_copy(update={"n": 3, "at": 1000, "next": awaited})


def test_event_has_the_documented_form():
    text = stamp(events.Finished(winner=None, reason="abandoned"), n=9, at=5, awaited=None)
    assert text == '{"v":2,"type":"FINISHED","n":9,"at":5,"next":null,"winner":null,"reason":"abandoned"}'


@pytest.mark.parametrize(
    "notice",
    [
        Pong(),
        Outage(over=False),
        Welcome(seat=None, head=0, last_id=0, now=1, limits=Limits(messages_per_second=10, message_burst=20)),
    ],
)
def test_notice_reads_back_the_same(notice):
    assert parse_server_frame(encode(notice)) == notice


def test_client_reads_past_what_a_newer_server_adds():
    envelope = {"v": 2, "n": 4, "at": 5, "next": {"action": "FIRE", "seats": ["host"], "wind": 3}, "tide": 1}
    assert parse_server_frame(json.dumps({**envelope, "type": "AWAY", "seat": "host"})).seat == "host"
    unknown = parse_server_frame(json.dumps({**envelope, "type": "STORM"}))
    assert (unknown.type, unknown.n, unknown.next.action) == ("STORM", 4, "FIRE")
    assert parse_server_frame('{"v":2,"type":"WEATHER"}') is None


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"type":1}', '{"type":"AWAY"}'])
def test_text_that_is_no_server_frame_is_a_value_error(text):
    with pytest.raises(ValueError):
        parse_server_frame(text)


@pytest.mark.parametrize("event", EVENTS, ids=lambda event: event.type)
def test_spectator_misses_nothing_but_the_text_of_chat(event):
    text = stamp(event, n=1, at=1, awaited=None)
    seen = {name: value for name, value in json.loads(text).items() if name != "text"}
    assert json.loads(for_spectator(text)) == seen


def test_chat_is_withheld_whatever_the_order_and_spacing_of_its_fields():
    event = {"text": "Ahoy", "v1": {"text": "Ahoy"}, "seat": "host", "type": "CHATTED", "v": 2}
    assert json.loads(for_spectator(json.dumps(event))) == {"seat": "host", "type": "CHATTED", "v": 2}
