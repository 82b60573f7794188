"""The ways to explain the answers: which ships own which hits.

Berths of one kind that cover the same hits explain the same thing, so they go together as one claim. That
keeps the list short: three hits in a row have some hundred explanations, and thousands of sets of berths.
"""

from collections import defaultdict
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from fleetfire.games.facts import Result
from fleetfire.games.grid import Mask, indexes
from fleetfire.games.naval.rules import NavalRules
from fleetfire.strategies.budget import Budget
from fleetfire.strategies.naval.chart import Chart, Indexes
from fleetfire.strategies.naval.density import Flags, Scores, flags_of

# The likeliest explanations kept from one hit to the next.
MAX_EXPLANATIONS = 200

# One sum over a berth's cells counts all three, since no berth has 1,024 cells.
_BESIDE_HIT, _HIT, _MISS = 1.0, 2.0**10, 2.0**20


class Unexplained(Exception):
    """The answers contradict each other, or no explanation was found in time."""


class Explanations(NamedTuple):
    """The first claims are those of untouched ships, one for each kind."""

    berths: Indexes
    """Those that the answers leave possible."""
    claims: Indexes
    """The claim of each of those berths."""
    claim_count: int
    is_apart: Flags
    """Whether each of those berths keeps clear of other ships' hits, even at corners."""
    table: Indexes
    """A row for each explanation, with a claim for each ship."""
    ways: Scores
    """For each explanation, the ways to share its claims among twins."""
    unstruck: Scores
    """For every berth of the chart, its cells less the hits on it."""


class _Claim(NamedTuple):
    number: int
    kind: int
    hits: Mask
    berths: list[int]


class _Partial(NamedTuple):
    merit: float
    hits: Mask
    spare: tuple[int, ...]
    claims: tuple[int, ...]
    ways: int


class _Sinking(NamedTuple):
    hits: Mask
    """Those made by then, its own included."""
    kind: int | None


def explain(rules: NavalRules, chart: Chart, shots: tuple[Result, ...], budget: Budget) -> Explanations:
    """Raises `Unexplained`."""
    grid, kinds = chart.grid, len(chart.ships)
    hits, marks, sinkings = _read(rules, chart, shots)
    totals = chart.cover.by_berth(marks + _BESIDE_HIT * flags_of(grid.with_corners(hits), grid.area))
    untouched = (totals < (_HIT if rules.touching else _BESIDE_HIT)).nonzero()[0]
    struck = ((totals >= _HIT) & (totals < _MISS)).nonzero()[0]

    claims: dict[tuple[int, Mask], _Claim] = {}
    # Each claim is tried at one of its hits: the sinking, or else the first.
    claims_at: dict[Mask, list[_Claim]] = defaultdict(list)
    berths, numbers, is_apart = [], [], []
    for berth, kind, anchor in _plausible(rules, chart, struck, hits, sinkings):
        mask = chart.masks[berth]
        own = mask & hits
        keeps_clear = not grid.with_corners(mask) & (hits ^ own)
        if not (keeps_clear or rules.touching):
            continue
        if (claim := claims.get((kind, own))) is None:
            if budget.has_run_out():
                raise Unexplained
            claim = claims[kind, own] = _Claim(kinds + len(claims), kind, own, [])
            claims_at[anchor].append(claim)
        claim.berths.append(berth)
        berths.append(berth)
        numbers.append(claim.number)
        is_apart.append(keeps_clear)

    room = np.bincount(chart.kinds[untouched], minlength=kinds).tolist()
    anchors = [*sinkings, *(1 << index for index in indexes(hits & ~sum(sinkings)))]
    found = _combine(chart, {at: claims_at[at] for at in anchors}, room, budget)
    return Explanations(
        berths=np.concatenate((untouched, np.array(berths, np.intp))),
        claims=np.concatenate((chart.kinds[untouched], np.array(numbers, np.intp))),
        claim_count=kinds + len(claims),
        is_apart=np.concatenate((totals[untouched] == 0, np.array(is_apart, np.bool_))),
        table=np.array([[*one.claims, *_spelled_out(one.spare)] for one in found]),
        ways=np.array([one.ways for one in found], np.float64),
        unstruck=chart.lengths - np.floor(totals % _MISS / _HIT),
    )


def _read(
    rules: NavalRules, chart: Chart, shots: tuple[Result, ...]
) -> tuple[Mask, Scores, dict[Mask, _Sinking]]:
    hits, marks, sinkings = 0, np.zeros(chart.grid.area), {}
    for shot in shots:
        index = chart.grid.index(shot.cell)
        if shot.outcome == "MISS":
            marks[index] = _MISS
            continue
        marks[index] = _HIT
        hits |= 1 << index
        if shot.outcome == "SUNK":
            named = (chart.shapes.index(ship.shape) for ship in rules.fleet if ship.ship == shot.ship)
            sinkings[1 << index] = _Sinking(hits, next(named, None))
    return hits, marks, sinkings


def _plausible(
    rules: NavalRules, chart: Chart, struck: Indexes, hits: Mask, sinkings: dict[Mask, _Sinking]
) -> list[tuple[int, int, Mask]]:
    """The berths over hits that agree with the sinkings, each with its kind and the hit to try it at."""
    sunk, hulls, afloat = sum(sinkings), [], []
    surely_sunk: dict[Mask, Mask] = {}
    for berth, kind in zip(struck.tolist(), chart.kinds[struck].tolist(), strict=True):
        mask = chart.masks[berth]
        if not (anchor := mask & sunk):
            if mask & hits != mask or rules.announce == "hit":
                afloat.append((berth, kind, mask & hits))
        elif (
            (sinking := sinkings.get(anchor)) and mask & sinking.hits == mask and sinking.kind in (None, kind)
        ):
            hulls.append((berth, kind, anchor))
            surely_sunk[anchor] = surely_sunk.get(anchor, mask) & mask
    wrecks = 0
    for cells in surely_sunk.values():
        wrecks |= cells
    return hulls + [(berth, kind, own & -own) for berth, kind, own in afloat if not own & wrecks]


def _combine(
    chart: Chart, claims_at: dict[Mask, list[_Claim]], room: list[int], budget: Budget
) -> list[_Partial]:
    """Give each hit in turn a claim, unless it has one, and keep the likeliest ways to do so."""
    # Each further hit that a claim explains spares the others a coincidence of about these odds.
    coincidence = chart.grid.area / chart.fleet_cells
    found = [_Partial(1.0, 0, chart.ships, (), 1)]
    for anchor, claims in claims_at.items():
        longer = []
        for one in found:
            if one.hits & anchor:
                longer.append(one)
                continue
            if budget.has_run_out():
                raise Unexplained
            merit, taken, spare, numbers, ways = one
            for number, kind, hits, berths in claims:
                if (twins := spare[kind]) and not hits & taken:
                    gain = twins * len(berths) / (room[kind] + 0.1) * coincidence ** hits.bit_count()
                    left = (*spare[:kind], twins - 1, *spare[kind + 1 :])
                    longer.append(
                        _Partial(merit * gain, taken | hits, left, (*numbers, number), ways * twins)
                    )
        found = longer if len(longer) <= MAX_EXPLANATIONS else nlargest(MAX_EXPLANATIONS, longer)
    if not found:
        raise Unexplained
    return found


def _spelled_out(spare: tuple[int, ...]) -> list[int]:
    return [kind for kind, ships in enumerate(spare) for _ in range(ships)]
