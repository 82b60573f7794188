"""One level's attack on one fleet, under the real referee.

Under every preset a seat's turns do not depend on its opponent's, so a game is two attacks side by side.
"""

import math
import time
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from fleetfire.games.facts import Fired, Gust
from fleetfire.games.moves import Ready, Report
from fleetfire.games.naval.fleet import Defence, Fleet
from fleetfire.games.naval.referee import NavalReferee
from fleetfire.games.seats import SEATS
from fleetfire.strategies.budget import UNLIMITED, TimeBudget
from fleetfire.strategies.levels import Strategy
from fleetfire.strategies.naval.view import NavalView


class Attack(NamedTuple):
    view: NavalView
    """As it ended."""
    turns: int
    seconds: list[float]
    """The processor time of each decision."""


def attack(
    strategy: Strategy, view: NavalView, fleet: Fleet, rng: Random, seconds: float = math.inf
) -> Attack:
    """From the host's opening view, until the fleet is sunk or the ammunition is spent."""
    referee, defence = NavalReferee(view.rules), Defence(view.rules, fleet)
    # The wind has a generator of its own, so that every level meets the same gusts.
    weather = Random(str(fleet))
    position = replace(referee.start("host", weather), forecast=view.forecast)
    for seat in SEATS:
        position, [fact] = referee.play(position, seat, Ready(), rng)
    position = referee.give_turn(position, "host")
    turns = 0
    times: list[float] = []
    while True:
        view = view.after(fact, referee.awaited(position))
        if view.ammo == 0 or referee.verdict(position):
            return Attack(view, turns, times)
        began = time.thread_time()
        move = strategy(
            view, rng, UNLIMITED if seconds == math.inf else TimeBudget(seconds, time.thread_time)
        )
        times.append(time.thread_time() - began)
        position, [fact] = referee.play(position, "host", move, rng)
        assert isinstance(fact, Fired)
        view = view.after(fact, None)
        report = Report(results=defence.answer(fact.cells))
        position, [fact, *gusts] = referee.play(position, "guest", report, weather)
        for gust in gusts:
            assert isinstance(gust, Gust)
            defence.drift(gust.toward)
            view, fact = view.after(fact, None), gust
        turns += position.shooter == "guest" or referee.verdict(position) is not None
        position = referee.give_turn(position, "host")
