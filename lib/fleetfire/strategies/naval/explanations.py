"""The ways to explain the answers: which ships own which hits.

Berths of one kind that cover the same hits explain the same thing, so they go together as one claim. That
keeps the list short: three hits in a row have under a hundred explanations, and thousands of sets of berths.
"""

from collections import defaultdict
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from fleetfire.games.board import Mask, indexes
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.naval.berth_chart import BerthChart, Indexes
from fleetfire.strategies.naval.density import Flags, Scores, flags_of
from fleetfire.strategies.naval.evidence import Evidence
from fleetfire.strategies.naval.memo import Memo

# The likeliest explanations kept from one hit to the next.
MAX_EXPLANATIONS = 200

# One sum over a berth's cells counts all three, since no berth has 1,024 cells.
_BESIDE_HIT, _HIT, _MISS = 1.0, 1024.0, 1024.0**2


class Unexplained(Exception):
    """The answers contradict each other, or no explanation was found in time."""


class Explanations(NamedTuple):
    """The first claims are those of untouched ships, one for each kind."""

    berths: Indexes
    """Those that the answers leave possible."""
    claims: Indexes
    """The claim of each of those berths."""
    is_apart: Flags
    """Whether each of those berths keeps clear of other ships' hits, even at corners."""
    claim_count: int
    table: Indexes
    """A row for each explanation, with a claim for each ship."""
    ways: Scores
    """For each explanation, the ways to share its claims among twins."""
    is_whole: bool
    """False if unlikely explanations were left out."""
    unstruck: Scores
    """For every berth of the chart, its cells less the hits on it."""


class _Claim(NamedTuple):
    number: int
    kind: int
    hits: Mask
    berths: list[int]


# An explanation under way: its merit, the hits that it explains, the ships of each kind that it has to spare,
# its claims and its ways. A plain tuple, because most of the time goes into making these.
_Partial = tuple[float, Mask, tuple[int, ...], tuple[int, ...], int]

# Sized in berths: some 20 MB, and enough for 1,600 games of `classic` at once.
_AT_LAST_HIT = Memo[Explanations](1_000_000)


def explain(evidence: Evidence, budget: TimeBudget) -> Explanations:
    """Raises `Unexplained`. A miss only rules out berths, so the list is made once for each hit."""
    chart, late = evidence.chart, evidence.late_misses
    at_last_hit = evidence._replace(misses=evidence.misses ^ late, late_misses=0)
    if (found := _AT_LAST_HIT.get(at_last_hit.key)) is None:
        found = _list(at_last_hit, budget)
        _AT_LAST_HIT.keep(at_last_hit.key, found, size=len(chart.masks))
    if not late:
        return found
    if not found.is_whole:
        return _list(evidence, budget)
    kept = (chart.cover.cells_among(late)[found.berths] == 0).nonzero()[0]
    return found._replace(berths=found.berths[kept], claims=found.claims[kept], is_apart=found.is_apart[kept])


def _list(evidence: Evidence, budget: TimeBudget) -> Explanations:
    chart, hits = evidence.chart, evidence.hits
    board, kinds = chart.board, len(chart.ships)
    totals = chart.cover.by_berth(
        _BESIDE_HIT * flags_of(board.with_corners(hits), board.area)
        + _HIT * flags_of(hits, board.area)
        + _MISS * flags_of(evidence.misses, board.area)
    )
    untouched = (totals < (_HIT if evidence.touching else _BESIDE_HIT)).nonzero()[0]
    struck = ((totals >= _HIT) & (totals < _MISS)).nonzero()[0]

    # Each claim is tried at one of its hits: the sinking, or else the first.
    claims_at: dict[Mask, list[_Claim]] = defaultdict(list)
    claims: dict[tuple[int, Mask], _Claim] = {}
    beside_others: dict[Mask, Mask] = {}
    berths, numbers, is_apart = [], [], []
    for berth, kind, own, anchor in _plausible(evidence, struck):
        if own not in beside_others:
            if budget.has_run_out():
                raise Unexplained
            beside_others[own] = board.with_corners(hits ^ own)
        keeps_clear = not chart.masks[berth] & beside_others[own]
        if keeps_clear or evidence.touching:
            if (claim := claims.get((kind, own))) is None:
                claim = claims[kind, own] = _Claim(kinds + len(claims), kind, own, [])
                claims_at[anchor].append(claim)
            claim.berths.append(berth)
            berths.append(berth)
            numbers.append(claim.number)
            is_apart.append(keeps_clear)

    sunk = [sinking.cell for sinking in evidence.sinkings]
    anchors = [*sunk, *(1 << index for index in indexes(hits ^ sum(sunk)))]
    untouched_kinds = chart.kinds[untouched]
    room = np.bincount(untouched_kinds, minlength=kinds).tolist()
    found, is_whole = _combine(chart, {anchor: claims_at[anchor] for anchor in anchors}, room, budget)
    return Explanations(
        berths=np.concatenate((untouched, np.array(berths, np.intp))),
        claims=np.concatenate((untouched_kinds, np.array(numbers, np.intp))),
        is_apart=np.concatenate((totals[untouched] == 0, np.array(is_apart, np.bool_))),
        claim_count=kinds + len(claims),
        table=np.array([made + _spelled_out(spare) for _, _, spare, made, _ in found]),
        ways=np.array([one[-1] for one in found], np.float64),
        is_whole=is_whole,
        unstruck=chart.lengths - chart.cover.cells_among(hits),
    )


def _plausible(evidence: Evidence, struck: Indexes) -> list[tuple[int, int, Mask, Mask]]:
    """The berths over hits that agree with the sinkings: each with its kind, its hits and where to try it."""
    chart, hits, is_silent = evidence.chart, evidence.hits, evidence.announce == "hit"
    sinkings = {sinking.cell: sinking for sinking in evidence.sinkings}
    masks, sunk = chart.masks, sum(sinkings)
    hulls, afloat = [], []
    surely_sunk: dict[Mask, Mask] = {}
    for berth, kind in zip(struck.tolist(), chart.kinds[struck].tolist(), strict=True):
        mask = masks[berth]
        own, anchor = mask & hits, mask & sunk
        if not anchor:
            if own != mask or is_silent:
                afloat.append((berth, kind, own))
        elif own == mask and anchor in sinkings:
            _, hits_by_then, named = sinkings[anchor]
            if mask & hits_by_then == mask and named in (None, kind):
                hulls.append((berth, kind, own, anchor))
                surely_sunk[anchor] = surely_sunk.get(anchor, mask) & mask
    wrecks = 0
    for cells in surely_sunk.values():
        wrecks |= cells
    return hulls + [(berth, kind, own, own & -own) for berth, kind, own in afloat if not own & wrecks]


def _combine(
    chart: BerthChart, claims_at: dict[Mask, list[_Claim]], room: list[int], budget: TimeBudget
) -> tuple[list[_Partial], bool]:
    """Give each hit in turn a claim, unless it has one. Returns the likeliest ways, and if they are all."""
    # Each further hit that a claim explains spares the others a coincidence of about these odds.
    coincidence = chart.board.area / chart.fleet_cells
    found: list[_Partial] = [(1.0, 0, chart.ships, (), 1)]
    is_whole = True
    for anchor, claims in claims_at.items():
        longer = []
        for one in found:
            merit, taken, spare, made, ways = one
            if taken & anchor:
                longer.append(one)
                continue
            if budget.has_run_out():
                raise Unexplained
            for number, kind, hits, berths in claims:
                if (twins := spare[kind]) and not hits & taken:
                    gain = twins * len(berths) / (room[kind] + 0.1) * coincidence ** hits.bit_count()
                    left = (*spare[:kind], twins - 1, *spare[kind + 1 :])
                    longer.append((merit * gain, taken | hits, left, (*made, number), ways * twins))
        found = longer
        if len(found) > MAX_EXPLANATIONS:
            found, is_whole = nlargest(MAX_EXPLANATIONS, found), False
    if not found:
        raise Unexplained
    return found, is_whole


@lru_cache(maxsize=1024)
def _spelled_out(spare: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(kind for kind, ships in enumerate(spare) for _ in range(ships))
