"""A room with no broker and no sockets: the pure functions, a clock to wind, and two honest players."""

import json
from random import Random

from fleetfire.games.catalog import resolve_rules
from fleetfire.games.naval.fleet import Defence, commitment_of
from fleetfire.games.naval.placement import random_fleet
from fleetfire.games.seats import SEATS, other
from fleetfire.protocol.frames import parse_client_frame
from fleetfire.server.rpc.messages import Act, Attach, Detach, Sync
from fleetfire.settings import Settings
from fleetfire_rooms.room import commands, deadlines, presence, seating
from fleetfire_rooms.room.context import Contact, Context, Policy
from fleetfire_rooms.room.state import Setup

CODE = "ABC234"
SALT = "0123456789abcdef" * 2
SECOND = 1000
START = 1_000_000_000
TINY = {"size": 5, "fleet": [{"ship": "BOAT", "shape": ["**"]}]}


class Playroom:
    def __init__(self, rules=TINY, seed=0, settings=None, **setup):
        self.rng = Random(seed)
        self.now = START
        self.policy = Policy.of(Settings(**settings or {}))
        self.steady_since = 0
        self.silent_since = {}
        self.woke_at = {}
        self.slow_at = {}
        self.rules = resolve_rules("classic", rules)
        self.events = []
        self.connections = {}
        self.numbers = self.serials = 0
        self.ids = dict.fromkeys(SEATS, 0)
        self.new_fleets()
        setup = {"read_ms": 60 * SECOND} | setup
        setup = Setup(CODE, "host", START, "classic", self.rules.model_dump_json(), **setup)
        self.keep(seating.open_room(setup, {"host": seating.newcomer("host", "Host", START)}, self.context))

    @property
    def context(self):
        gateways = {
            name: Contact(
                self.woke_at.get(name, 0),
                self.silent_since.get(name, self.now),
                slow_at=self.slow_at.get(name, 0),
            )
            for name in ("east", "west")
        }
        return Context(self.now, self.rng, self.policy, self.steady_since, gateways)

    @property
    def next(self):
        return self.events[-1]["next"]

    def new_fleets(self):
        self.fleets = {seat: random_fleet(self.rules, self.rng) for seat in SEATS}
        self.defences = {seat: Defence(self.rules, fleet) for seat, fleet in self.fleets.items()}

    def keep(self, outcome):
        """Take the outcome as stored, and return the types of its events."""
        self.room = outcome.room
        events = [json.loads(event) for event in outcome.events]
        self.events += events
        return [event["type"] for event in events]

    def last(self, kind):
        return next(event for event in reversed(self.events) if event["type"] == kind)

    def result(self):
        finished = self.last("FINISHED")
        return finished["winner"], finished["reason"]

    def join(self):
        return self.keep(seating.join(self.room, "guest", "Guest", self.context))

    def connect(self, seat, gateway="east", **hello):
        self.numbers += 1
        request = Attach(
            CODE, "::1", self.numbers, **{"at": self.now, "token_hash": seat, "since": 0} | hello
        )
        told = self.keep(presence.attach(self.room, seat, gateway, request, self.context))
        self.connections[seat] = (gateway, self.numbers)
        return told

    def hang_up(self, seat, *, connection=None, our_fault=False):
        gateway, number = connection or self.connections[seat]
        return self.keep(presence.detach(self.room, gateway, Detach(CODE, number, our_fault), self.context))

    def sync(self, seat):
        gateway, number = self.connections[seat]
        return self.keep(
            presence.sync(self.room, gateway, Sync(CODE, 0, [(seat, number)], False), self.context)
        )

    def request(self, seat, kind, **fields):
        self.ids[seat] += 1
        self.serials += 1
        gateway, number = self.connections[seat]
        text = json.dumps({"v": 2, "type": kind, "id": self.ids[seat], **fields})
        return gateway, Act(CODE, seat, number, self.serials, text)

    def submit(self, gateway, act):
        return self.keep(commands.act(self.room, gateway, act, parse_client_frame(act.command), self.context))

    def say(self, seat, kind, **fields):
        return self.submit(*self.request(seat, kind, **fields))

    def wait(self, seconds):
        """Let time pass, firing each deadline as it comes."""
        until, told = self.now + round(seconds * SECOND), []
        while not self.room.closed and self.now < until:
            due = deadlines.next_deadline(self.room, self.policy).due
            self.now = min(until, max(due, self.now + 250) if not self.silent_since else self.now + 250)
            told += self.keep(deadlines.expire(self.room, self.context))
        self.now = until
        return told

    def gather(self):
        self.join()
        self.connect("host", "east")
        self.connect("guest", "west")
        return self

    def ready(self, seat):
        return self.say(seat, "READY", commitment=commitment_of(SALT, self.fleets[seat]))

    def battle(self):
        self.gather()
        for seat in SEATS:
            self.ready(seat)
        return self

    def report(self, seat):
        answers = self.defences[seat].answer(self.next["cells"])
        return self.say(seat, "REPORT", results=[answer.model_dump(exclude_none=True) for answer in answers])

    def reveal(self, seat, salt=SALT):
        return self.say(seat, "REVEAL", salt=salt, fleet=[ship.model_dump() for ship in self.fleets[seat]])

    def cells(self, seat):
        return [cell for ship in self.fleets[seat] for cell in ship.cells]

    def sink(self, loser):
        """Play on until the loser's fleet is sunk. Returns the types of the last answer's events."""
        winner = other(loser)
        water = [cell for cell in self.rules.board.names if cell not in self.cells(winner)]
        targets = {winner: iter(self.cells(loser)), loser: iter(water)}
        while self.next and self.next["action"] == "FIRE":
            (seat,) = self.next["seats"]
            self.say(seat, "FIRE", cells=[next(targets[seat])])
            told = self.report(other(seat))
        return told
