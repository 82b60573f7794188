"""Whatever two seats do and whenever they do it, a room keeps its promises."""

import json
from random import Random

import pytest
from msgspec.json import encode as to_json

from fleetfire.games.seats import SEATS
from fleetfire.protocol.events import Event, parse_server_frame
from fleetfire.protocol.framing import encode
from fleetfire.server.refusal import Refusal
from fleetfire_rooms.storage.changes import apply, changes
from fleetfire_rooms.storage.records import checked_room
from tests.services.rooms.room.playroom import SECOND, Playroom


def do_what_is_awaited(room, rng):
    if not room.next:
        seat = rng.choice(SEATS)
        return room.say(seat, "REMATCH") if rng.random() < 0.7 else room.reveal(seat)
    seat = rng.choice(room.next["seats"])
    match room.next["action"]:
        case "READY":
            return room.ready(seat)
        case "FIRE":
            return room.say(seat, "FIRE", cells=[rng.choice(room.rules.board.names)])
        case "REPORT":
            return room.report(seat)
        case "REVEAL":
            return room.reveal(seat) if rng.random() < 0.6 else room.reveal(seat, salt="f" * 32)


def do_anything(room, rng):
    seat = rng.choice(SEATS)
    choices = {
        lambda: do_what_is_awaited(room, rng): 150,
        lambda: room.say(seat, "FIRE", cells=[rng.choice(["A1", "Z26"])]): 4,
        lambda: room.say(seat, "REPORT", results=[{"outcome": rng.choice(["MISS", "HIT", "SUNK"])}]): 4,
        lambda: room.say(seat, "DRAW", **{"from": "A1", "to": "A2"}): 1,
        lambda: room.say(seat, "CHAT", text="hello"): 3,
        lambda: room.say(seat, rng.choice(["RESIGN", "REMATCH"])): 2,
        lambda: room.say(seat, "LEAVE"): 0.4,
        lambda: room.reveal(seat): 2,
        lambda: room.hang_up(seat, our_fault=rng.random() < 0.5): 3,
        lambda: room.connect(seat, rng.choice(["east", "west"])): 15,
        lambda: room.sync(seat): 2,
        lambda: room.wait(rng.choice([1, 1, 20, 70, 130])): 4,
    }
    return rng.choices(list(choices), list(choices.values()))[0]()


def play_at_random(seed):
    rng = Random(seed)
    room = Playroom(seed=seed, verified=rng.random() < 0.5, turn_ms=rng.choice([None, 30 * SECOND])).gather()
    for _ in range(300):
        before = room.room
        try:
            if "STARTED" in do_anything(room, rng):
                room.new_fleets()
        except Refusal:
            assert room.room is before
        stored = json.loads(to_json(before))
        apply(stored, json.loads(to_json(changes(before, room.room))))
        assert checked_room(stored) == room.room
    room.wait(2 * 3600)
    return room


@pytest.fixture(scope="module")
def rooms():
    return [play_at_random(seed) for seed in range(150)]


def test_every_room_closes_in_the_end_and_says_nothing_after(rooms):
    for room in rooms:
        assert [event["type"] == "CLOSED" for event in room.events].index(True) == len(room.events) - 1


def test_events_are_numbered_without_a_gap_and_time_never_runs_back(rooms):
    for room in rooms:
        assert [event["n"] for event in room.events] == list(range(1, room.room.head + 1))
        assert [event["at"] for event in room.events] == sorted(event["at"] for event in room.events)


def test_each_round_finishes_exactly_once(rooms):
    for room in rooms:
        marks = [event["type"] for event in room.events if event["type"] in ("STARTED", "FINISHED")]
        assert marks == ["STARTED", "FINISHED"] * room.room.round


def test_away_and_back_alternate_and_ids_rise(rooms):
    for room in rooms:
        for seat in SEATS:
            own = [event for event in room.events if event.get("seat") == seat]
            marks = [event["type"] for event in own if event["type"] in ("AWAY", "BACK")]
            assert marks == (["AWAY", "BACK"] * len(marks))[: len(marks)]
            ids = [event["id"] for event in own if "id" in event]
            assert ids == sorted(set(ids))


def test_verified_winner_who_placed_a_fleet_has_proved_it(rooms):
    for room in (room for room in rooms if room.room.setup.verified):
        for event in room.events:
            if event["type"] == "STARTED":
                unproven = set()
            elif event["type"] == "READIED":
                unproven.add(event["seat"])
            elif event["type"] == "REVEALED" and event["honest"]:
                unproven.discard(event["seat"])
            elif event["type"] == "FINISHED":
                assert event["winner"] not in unproven


def test_every_event_is_exactly_what_the_protocol_describes(rooms):
    for event in (event for room in rooms[:40] for event in room.events):
        parsed = parse_server_frame(json.dumps(event))
        assert type(parsed) is not Event
        assert {"next": None} | json.loads(encode(parsed)) == event


def test_the_sequences_reach_every_ending(rooms):
    events = [event for room in rooms for event in room.events]
    endings = {event["reason"] for event in events if event["type"] == "FINISHED"}
    assert endings == {"sunk", "resigned", "timed_out", "abandoned", "cheated"}
