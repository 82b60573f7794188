"""What weapons are worth at given prices: `python -m tests.lib.strategies.prices FLEETS BOMB/INCENDIARY...`

A shooter's turns do not depend on its opponent's, so each fleet is attacked alone, and every attack with one
set of weapons is then matched against every attack with another.
"""

import sys
from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random
from statistics import fmean
from typing import NamedTuple

from fleetfire.games.catalog import resolve_rules
from fleetfire.games.naval.weapons import WEAPONS
from fleetfire.strategies.budget import UNLIMITED
from fleetfire.strategies.levels import opening_view, strategy_for
from tests.lib.games.table import Table

KITS = {"gun only": ("gun",), "no bomb": ("gun", "incendiary"), "no incendiary": ("gun", "bomb")}


class Attack(NamedTuple):
    sunk: bool
    hits: int
    fired: Counter

    @property
    def merit(self):
        """Of two attacks, the greater wins the game."""
        return self.hits, -self.fired.total() if self.sunk else 0


def attack(rules, level, kit, seed):
    rng = Random(seed)
    table, strategy = Table(rules).place_at_random(rng), strategy_for(level, rules)
    view, fired = opening_view(rules, "host"), Counter()
    while view.ammo and not table.verdict:
        table.position = table.referee.give_turn(table.position, "host")
        view = view.after(table.history[-1][0], table.awaited)
        move = strategy(replace(view, weapons=tuple(w for w in view.weapons if w in kit)), rng, UNLIMITED)
        fired[move.weapon or "gun"] += 1
        view = view.after(table.play("host", move), None)
        table.report()
    hits = len(table.position.guest.hits)
    return Attack(hits == rules.fleet_cells, hits, fired)


def attacks(rules, fleets, kit=WEAPONS, level="hard"):
    return [attack(rules, level, kit, seed) for seed in range(fleets)]


def share_won(ours, theirs):
    """A tie counts as half."""
    pairs = product(*(Counter(one.merit for one in side).items() for side in (ours, theirs)))
    return sum(m * n * ((a > b) + (a == b) / 2) for (a, m), (b, n) in pairs) / len(ours) / len(theirs)


def report(fleets, bomb, incendiary):
    rules = resolve_rules("arsenal", {"prices": {"bomb": bomb, "incendiary": incendiary}})
    armed = attacks(rules, fleets)
    print(
        f"{bomb}/{incendiary}:",
        *(f"{weapon} {fmean(one.fired[weapon] for one in armed):.1f}," for weapon in WEAPONS),
        f"runs dry {fmean(not one.sunk for one in armed):.0%}; beats",
        ", ".join(
            f"{name} {share_won(armed, attacks(rules, fleets, kit)):.0%}" for name, kit in KITS.items()
        ),
    )


if __name__ == "__main__":
    for prices in sys.argv[2:]:
        report(int(sys.argv[1]), *map(int, prices.split("/")))
