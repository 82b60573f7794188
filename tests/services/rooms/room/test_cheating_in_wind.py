"""A host who sinks the guest's boat in a verified game, after one answer that the wind bears on."""

import pytest

from fleetfire.games.board import DIRECTIONS
from fleetfire.games.moves import PlacedShip
from fleetfire.games.naval.fleet import Defence
from fleetfire.games.seats import SEATS
from tests.services.rooms.room.playroom import TINY, Playroom


def after_one_gust(first_shot):
    """Both boats begin on C1 and C2, and the gust is to the east. The guest fires `first_shot` before it."""
    rules = TINY | {"wind": {"every": 1, "gusts": 1}}
    for seed in range(10 * len(DIRECTIONS)):
        room = Playroom(rules, seed, verified=True)
        room.fleets = {seat: [PlacedShip(ship="BOAT", cells=["C1", "C2"])] for seat in SEATS}
        room.defences = {seat: Defence(room.rules, room.fleets[seat]) for seat in SEATS}
        if room.battle().last("STARTED")["forecast"] == "east":
            break
    room.say("host", "FIRE", cells=["A1"])
    room.report("guest")
    room.say("guest", "FIRE", cells=[first_shot])
    room.report("host")
    for defence in room.defences.values():
        defence.drift("east")
    return room


@pytest.mark.parametrize(
    ("shots", "answer", "result"),
    [
        pytest.param(("A1", "C1"), "MISS", ("host", "sunk"), id="drifts"),
        pytest.param(("A1", "C1"), "HIT", ("guest", "cheated"), id="does not drift"),
        pytest.param(("C1", "C3"), "MISS", ("host", "sunk"), id="stays at anchor"),
        pytest.param(("C2", "C1"), "MISS", ("guest", "cheated"), id="drifts at anchor"),
        pytest.param(("A1", "C3"), "MISS", ("guest", "cheated"), id="dodges a shot"),
    ],
)
def test_only_one_who_answers_as_the_wind_blew_can_win(shots, answer, result):
    room = after_one_gust(shots[0])
    room.say("host", "FIRE", cells=["C2"])
    room.report("guest")
    room.say("guest", "FIRE", cells=[shots[1]])
    room.say("host", "REPORT", results=[{"outcome": answer}])
    room.say("host", "FIRE", cells=["C3"])
    room.report("guest")
    while room.next and room.next["action"] == "REVEAL":
        room.reveal(room.next["seats"][0])
    assert room.result() == result
