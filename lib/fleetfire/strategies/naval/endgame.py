"""With few fleets left, the shot that leads to the fewest misses. Hits are free: each must be made."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import numpy as np

from fleetfire.games.board import Mask, indexes
from fleetfire.games.naval.fleet import claimed_by
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.naval.berth_chart import sums
from fleetfire.strategies.naval.density import Flags
from fleetfire.strategies.naval.odds import Odds
from fleetfire.strategies.naval.view import NavalView

# Each four more fleets cost eight times the work, and save some 0.002 shots in a game of `classic`.
MAX_FLEETS = 10
# Positions for one decision, which bounds its time whatever the budget.
MAX_STEPS = 400

# A set of the fleets that are left: bit i stands for the i-th.
_Fleets = int
# The berths of the ships afloat.
_Fleet = frozenset[int]


class _OutOfSteps(Exception):
    pass


def best_ending(view: NavalView, odds: Odds, budget: TimeBudget) -> int | None:
    """The cell to fire at, or None if the search is out of reach."""
    found = odds.explanations
    sizes = sums(found.claims, _is_reached(odds).astype(np.float64), found.claim_count)
    if sizes[found.table].prod(axis=1).sum() > MAX_FLEETS:
        return None
    fleets = _fleets(view, odds)
    if len(fleets) < 2:
        return None
    try:
        return _Search(view, odds, fleets, budget).solve((1 << len(fleets)) - 1, view.unused_mask)[1]
    except _OutOfSteps:
        return None


def _is_reached(odds: Odds) -> Flags:
    """Of the berths that the answers leave, wind may have taken every ship out of some."""
    return odds.berths[odds.explanations.berths] > 0


def _fleets(view: NavalView, odds: Odds) -> dict[_Fleet, float]:
    """Each legal fleet that has any weight, with that weight."""
    found, masks = odds.explanations, odds.chart.masks
    members = defaultdict(list)
    for at in _is_reached(odds).nonzero()[0].tolist():
        members[found.claims[at]].append(at)
    fleets: dict[_Fleet, float] = defaultdict(float)
    for claims, ways in zip(found.table.tolist(), found.ways.tolist(), strict=True):
        for chosen in map(list, product(*(members[claim] for claim in claims))):
            berths, taken = found.berths[chosen].tolist(), 0
            for berth in berths:
                if masks[berth] & taken:
                    break
                taken |= claimed_by(view.rules, masks[berth])
            else:
                afloat = frozenset(berth for berth in berths if masks[berth] & view.unused_mask)
                fleets[afloat] += ways * float(odds.trust @ odds.likings[:, chosen].prod(axis=1))
    return {fleet: weight for fleet, weight in fleets.items() if weight > 0}


class _Search:
    def __init__(self, view: NavalView, odds: Odds, fleets: dict[_Fleet, float], budget: TimeBudget) -> None:
        self._budget = budget
        self._known: dict[tuple[_Fleets, Mask], tuple[float, int | None]] = {}
        self._weights = {0: 0.0} | {1 << at: weight for at, weight in enumerate(fleets.values())}
        holders: dict[int, _Fleets] = defaultdict(int)
        for at, fleet in enumerate(fleets):
            for berth in fleet:
                holders[berth] |= 1 << at
        self._hit_by: dict[int, _Fleets] = defaultdict(int)
        # For each cell: the berths on it, what is heard when each sinks, and the fleets that have it.
        self._sinkings: dict[int, list[tuple[Mask, int, _Fleets]]] = defaultdict(list)
        for berth, holding in holders.items():
            mask = odds.chart.masks[berth] & view.unused_mask
            heard = int(odds.chart.kinds[berth]) if view.rules.announce == "ship" else 0
            for cell in indexes(mask):
                self._hit_by[cell] |= holding
                if view.rules.announce != "hit":
                    self._sinkings[cell].append((mask, heard, holding))

    def solve(self, fleets: _Fleets, unused: Mask) -> tuple[float, int | None]:
        """The misses to come, summed over the fleets by weight, and the shot that leads to so few."""
        if not fleets & (fleets - 1):
            return 0, None
        live, shots = 0, {}
        for cell, hit_by in self._hit_by.items():
            if (hit := hit_by & fleets) and unused >> cell & 1:
                live |= 1 << cell
                shots[hit] = cell
        if (known := self._known.get((fleets, live))) is None:
            if len(self._known) > MAX_STEPS or self._budget.has_run_out():
                raise _OutOfSteps
            known = self._known[fleets, live] = self._best_of(shots, fleets, live) if shots else (0, None)
        return known

    def _best_of(self, shots: dict[_Fleets, int], fleets: _Fleets, unused: Mask) -> tuple[float, int | None]:
        fewest, best = math.inf, None
        likeliest = sorted(shots, key=self._weight, reverse=True)
        most = self._weight(likeliest[0])
        tried: list[_Fleets] = []
        for hit in likeliest:
            missed = self._weight(fleets ^ hit)
            # No later shot can rule out more of the fleets that this one misses than the likeliest does.
            runs = math.ceil(missed / most)
            if runs * (missed - most * (runs - 1) / 2) >= fewest:
                break
            # A shot is all but never better than one that hits wherever it does.
            if any(hit & wider == hit for wider in tried):
                continue
            tried.append(hit)
            cell, misses = shots[hit], missed
            after = unused ^ 1 << cell
            for alike in (fleets ^ hit, *self._by_answer(cell, hit, after)):
                if (misses := misses + self.solve(alike, after)[0]) >= fewest:
                    break
            else:
                fewest, best = misses, cell
        return fewest, best

    def _by_answer(self, cell: int, hit: _Fleets, unused: Mask) -> Iterator[_Fleets]:
        sunk: dict[int, _Fleets] = {}
        for mask, heard, holding in self._sinkings[cell]:
            if holding & hit and not mask & unused:
                sunk[heard] = sunk.get(heard, 0) | holding & hit
        yield hit ^ sum(sunk.values())
        yield from sunk.values()

    def _weight(self, fleets: _Fleets) -> float:
        if (weight := self._weights.get(fleets)) is None:
            rest = fleets & (fleets - 1)
            weight = self._weights[fleets] = self._weights[fleets ^ rest] + self._weight(rest)
        return weight
