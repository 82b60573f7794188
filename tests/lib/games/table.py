"""A round played straight against the referee."""

from random import Random

from fleetfire.games.catalog import referee_for
from fleetfire.games.moves import Answer, Fire, Ready, Report, Reveal
from fleetfire.games.naval.fleet import Defence, commitment_of
from fleetfire.games.naval.placement import random_fleet
from fleetfire.games.seats import SEATS
from tests.lib.games.examples import SALT


def possible_answers(rules):
    sinkings = {"hit": [], "sunk": [None], "ship": [ship.ship for ship in rules.fleet]}[rules.announce]
    return [
        Answer(outcome="MISS"),
        Answer(outcome="HIT"),
        *(Answer(outcome="SUNK", ship=s) for s in sinkings),
    ]


class Table:
    def __init__(self, rules, first="host", seed=0):
        self.rules = rules
        self.referee = referee_for(rules)
        self.rng = Random(seed)
        self.position = self.referee.start(first, self.rng)
        self.fleets = {}
        self.defences = {}
        # Each fact, with what was awaited after it.
        self.history = []

    @property
    def awaited(self):
        return None if self.verdict else self.referee.awaited(self.position)

    @property
    def verdict(self):
        return self.referee.verdict(self.position)

    def play(self, seat, move):
        self.referee.check(move)
        self.position, [fact, *gusts] = self.referee.play(self.position, seat, move, self.rng)
        self.history.append((fact, None if gusts else self.awaited))
        for gust in gusts:
            self.history.append((gust, self.awaited))
            for defence in self.defences.values():
                defence.drift(gust.toward)
        return fact

    def place(self, host, guest):
        for seat, fleet in zip(SEATS, (host, guest), strict=True):
            self.fleets[seat] = fleet
            self.defences[seat] = Defence(self.rules, fleet)
            self.play(seat, Ready(commitment=commitment_of(SALT, fleet)))
        return self

    def place_at_random(self, rng):
        return self.place(random_fleet(self.rules, rng), random_fleet(self.rules, rng))

    def fire(self, cells, weapon=None):
        """Fire for whoever has the turn."""
        return self.play(self.awaited.seats[0], Fire(cells=cells.split(), weapon=weapon))

    def report(self, *outcomes):
        """Answer as told, such as "SUNK SHIP_1"; told nothing, answer truthfully."""
        (seat,), cells = self.awaited.seats, self.awaited.cells
        told = [Answer(**dict(zip(("outcome", "ship"), text.split(), strict=False))) for text in outcomes]
        return self.play(seat, Report(results=told or self.defences[seat].answer(cells)))

    def shoot(self, *salvoes):
        for cells in salvoes:
            self.fire(cells)
            self.report()
        return self

    def audit(self, seat, fleet=None, salt=SALT):
        return self.referee.audit(self.position, seat, Reveal(salt=salt, fleet=fleet or self.fleets[seat]))
