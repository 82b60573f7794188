"""The naval rules written a second time, on sets of points and with both fleets in sight.

It shares no logic with the referee, so that the two can check each other.
"""

from dataclasses import dataclass, field
from itertools import combinations, product

SIDES = [(0, 1), (1, 0), (0, -1), (-1, 0)]
BLOCK = list(product((-1, 0, 1), repeat=2))


def point(cell):
    return ord(cell[0]) - ord("A"), int(cell[1:]) - 1


def name(row, column):
    return f"{chr(ord('A') + row)}{column + 1}"


def around(points, steps):
    return {(row + down, column + right) for row, column in points for down, right in steps}


def board(size, columns=None):
    return set(product(range(size), range(columns or size)))


def berths(shape, size, columns=None):
    """Every set of points that a ship can cover."""
    drawn = {(r, c) for r, row in enumerate(shape) for c, mark in enumerate(row) if mark == "*"}
    sea, found = board(size, columns), set()
    for _ in range(4):
        drawn = {(-column, row) for row, column in drawn}
        top, left = min(drawn)
        found |= {frozenset(around(drawn, [(row - top, column - left)])) for row, column in sea}
    return {ship for ship in found if ship <= sea}


def keep_apart(ships, touching):
    return not any(a & (b if touching else around(b, BLOCK)) for a, b in combinations(ships, 2))


def is_legal(rules, fleet):
    ships = [frozenset(map(point, placed.cells)) for placed in fleet]
    return keep_apart(ships, rules.touching) and all(
        placed.ship == wanted.ship
        and ship in berths(wanted.shape, rules.size, rules.columns)
        and ship.isdisjoint(map(point, rules.islands or ()))
        for placed, ship, wanted in zip(fleet, ships, rules.fleet, strict=True)
    )


@dataclass
class Player:
    seat: str
    ships: dict
    ammo: int | None
    unused: set
    burning: set = field(default_factory=set)

    @property
    def afloat(self):
        return sum(bool(ship & self.unused) for ship in self.ships.values())

    @property
    def damage(self):
        return sum(len(ship - self.unused) for ship in self.ships.values())


class PlainGame:
    def __init__(self, rules, fleets, first):
        self.rules = rules
        self.shooter, self.target = (
            Player(
                seat, {s.ship: set(map(point, s.cells)) for s in fleets[seat]}, rules.ammo, board(rules.size)
            )
            for seat in sorted(fleets, key=lambda seat: seat != first)
        )

    def prices(self):
        return {"gun": 1, **dict(self.rules.prices)}

    def weapons(self):
        ammo = self.shooter.ammo
        return None if ammo is None else [weapon for weapon, price in self.prices().items() if price <= ammo]

    def shots(self):
        shots = {
            "enemy_ships": self.target.afloat,
            "own_ships": self.shooter.afloat,
            "desperation": 1 + len(self.shooter.ships) - self.shooter.afloat,
        }.get(self.rules.salvo, self.rules.salvo)
        return min(shots, len(self.target.unused), self.shooter.ammo or shots)

    def fire(self, aimed, weapon):
        """The points struck."""
        target = self.target
        if self.shooter.ammo is not None:
            self.shooter.ammo -= self.prices()[weapon] * len(aimed)
        flames = around(target.burning, SIDES) & target.unused
        if weapon == "incendiary":
            flames |= set(aimed)
        target.burning |= flames & set().union(*target.ships.values())
        return flames | (around(aimed, BLOCK) & target.unused if weapon == "bomb" else set(aimed))

    def resolve(self, points):
        """The outcome and the ship named for each point. Then the turn moves on."""
        answers = [self._answer(at) for at in points]
        earning = {"never": set(), "hit": {"HIT", "SUNK"}, "sunk": {"SUNK"}}[self.rules.again]
        goes_again = any(outcome in earning for outcome, _ in answers) and self.shooter.ammo != 0
        if not goes_again and self.target.ammo != 0:
            self.shooter, self.target = self.target, self.shooter
        return answers

    def _answer(self, at):
        self.target.unused.remove(at)
        for ship_name, ship in self.target.ships.items():
            if at in ship:
                if ship & self.target.unused or self.rules.announce == "hit":
                    return "HIT", None
                return "SUNK", ship_name if self.rules.announce == "ship" else None
        return "MISS", None

    def verdict(self):
        ahead, behind = sorted((self.shooter, self.target), key=lambda player: player.damage)
        if not behind.afloat:
            return ahead.seat, "sunk"
        if ahead.ammo == behind.ammo == 0:
            return ahead.seat if ahead.damage < behind.damage else None, "out_of_ammo"
        return None
