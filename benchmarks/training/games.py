"""Many games of `classic` at once, in arrays whose first axis is the game.

This is several times quicker than playing under the referee. The shooter's odds are `expert`'s, except that
it looks for no habits and is shown where each sunk ship lay.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fleetfire.games.naval.presets import NAVAL_PRESETS
from fleetfire.strategies.naval.berth_chart import Cover, chart_of

Array = NDArray[Any]


class DenseCover(NamedTuple):
    """A `Cover` as a matrix, with a row for each berth."""

    matrix: Array

    @classmethod
    def of(cls, cover: Cover) -> "DenseCover":
        matrix = np.zeros((cover.berth_count, cover.area), np.float32)
        matrix[cover.berths, cover.cells] = 1
        return cls(matrix)

    def by_berth(self, of_cells: Array) -> Array:
        return np.asarray(of_cells @ self.matrix.T)

    def by_cell(self, of_berths: Array) -> Array:
        return np.asarray(of_berths @ self.matrix)


CHART = chart_of(NAVAL_PRESETS["classic"].rules)
COVER = DenseCover.of(CHART.cover)
# For each ship, its kind. For each kind, where its berths start in the chart.
KINDS = np.arange(len(CHART.ships)).repeat(CHART.ships)
STARTS = CHART.kinds.searchsorted(np.arange(len(CHART.ships) + 1))
_LIES_ON = np.ascontiguousarray(COVER.matrix.T > 0)


def berths_of(kind: int) -> slice:
    return slice(STARTS[kind], STARTS[kind + 1])


class Odds(NamedTuple):
    untouched: Array
    struck: Array
    sinking: Array


class Games:
    """Those that have not ended."""

    def __init__(self, count: int, rng: np.random.Generator) -> None:
        self.numbers = np.arange(count)
        # By game, ship and cell.
        self.fleets = _uniform_fleets(count, rng)
        self.hits = np.zeros((count, len(KINDS)), np.intp)
        self.open_hits = np.zeros((count, CHART.board.area), np.bool_)
        self.free_berths = np.ones((count, len(CHART.masks)), np.bool_)
        # For judging luck. Of each ship's berths: those that fit its own hits, and those clear of the rest.
        self.room = [np.ones_like(self.free_berths[:, berths_of(kind)]) for kind in KINDS.tolist()]
        taken = self.fleets.any(axis=1)
        self._clear = [
            COVER.by_berth((taken ^ self.fleets[:, ship]).astype(np.float32))[:, berths_of(kind)] == 0
            for ship, kind in enumerate(KINDS.tolist())
        ]

    def odds(self) -> Odds:
        counts = self.open_hits.sum(axis=1)
        # Each open hit of a game gets a bit, so a berth's sum names the hits that it would explain.
        bits = np.ldexp(self.open_hits.astype(np.float32), self.open_hits.cumsum(axis=1) - 1)
        untouched = np.zeros(self.free_berths.shape, np.float32)
        struck, sinking = np.zeros((2, *bits.shape), np.float32)
        is_afloat = self.hits < CHART.kind_lengths[KINDS]
        for count in np.unique(counts).tolist():
            games = (counts == count).nonzero()[0]
            claims = COVER.by_berth(bits[games]).astype(np.int16)
            unstruck = CHART.lengths.astype(np.int8) - np.bitwise_count(claims).view(np.int8)
            berths = _chances(self.free_berths[games] & (unstruck > 0), claims, is_afloat[games], 1 << count)
            untouched[games] = berths * (claims == 0)
            if count:
                berths *= claims > 0
                struck[games], sinking[games] = COVER.by_cell(berths), COVER.by_cell(berths * (unstruck == 1))
        return Odds(untouched, struck * ~self.open_hits, sinking * ~self.open_hits)

    def fire(self, cells: Array) -> tuple[Array, Array]:
        """By game and ship: whether it was hit, and the chance of that, given the other ships."""
        games, is_under_fire = np.arange(len(cells)), _LIES_ON[cells]
        is_hit = self.fleets[games, :, cells]
        self.hits += is_hit
        self.open_hits[games, cells] = is_hit.any(axis=1)
        self.free_berths &= ~is_under_fire | is_hit.any(axis=1, keepdims=True)
        sinkers, ships = (is_hit & (self.hits == CHART.kind_lengths[KINDS])).nonzero()
        wrecks = self.fleets[sinkers, ships]
        self.open_hits[sinkers] &= ~wrecks
        self.free_berths[sinkers] &= COVER.by_berth(wrecks.astype(np.float32)) == 0
        chances = []
        for ship, (room, clear) in enumerate(zip(self.room, self._clear, strict=True)):
            lies_on = is_under_fire[:, berths_of(KINDS[ship])]
            chances.append(count_of(room & clear & lies_on) / count_of(room & clear))
            room &= lies_on == is_hit[:, [ship]]
        if not (goes_on := self.hits.sum(axis=1) < CHART.fleet_cells).all():
            self._keep(goes_on)
        return is_hit, np.stack(chances, axis=1)

    def _keep(self, games: Array) -> None:
        self.numbers, self.fleets, self.hits = self.numbers[games], self.fleets[games], self.hits[games]
        self.open_hits, self.free_berths = self.open_hits[games], self.free_berths[games]
        self.room = [room[games] for room in self.room]
        self._clear = [clear[games] for clear in self._clear]


def count_of(berths: Array) -> Array:
    """A ship of `classic` has under 256 berths."""
    return np.asarray(berths.view(np.uint8).sum(axis=1, dtype=np.uint8))


def _uniform_fleets(count: int, rng: np.random.Generator) -> Array:
    fleets = np.zeros((count, len(KINDS), CHART.board.area), np.bool_)
    redrawn = np.arange(count)
    while len(redrawn):
        berths = rng.integers(STARTS[KINDS], STARTS[KINDS + 1], (len(redrawn), len(KINDS)))
        fleets[redrawn] = _LIES_ON.T[berths]
        redrawn = redrawn[fleets[redrawn].any(axis=1).sum(axis=1) < CHART.fleet_cells]
    return fleets


def _chances(is_possible: Array, claims: Array, is_afloat: Array, sets: int) -> Array:
    """The chance of each berth, if ships are independent except that each open hit has one owner."""
    games, kinds = len(claims), len(CHART.ships)
    bins = (np.arange(games)[:, np.newaxis] * kinds + CHART.kinds) * sets + claims
    by_kind = np.bincount(bins[is_possible], minlength=games * kinds * sets).reshape(games, kinds, sets)
    nothing = np.tile(np.arange(sets) == 0, (games, 1)).astype(np.float64)
    # For each ship and each set of hits, the ways in which it can own just those.
    ways = [np.where(is_afloat[:, [ship]], by_kind[:, kind], nothing) for ship, kind in enumerate(KINDS)]
    before = [nothing]
    for own in ways:
        before.append(_together(before[-1], own))
    after, others = nothing, np.zeros((games, kinds, sets))
    for ship, kind in reversed(list(enumerate(KINDS))):
        # Reversed, the entry for a set is that for the hits which it leaves to the others.
        others[:, kind] += is_afloat[:, [ship]] * _together(before[ship], after)[:, ::-1]
        after = _together(after, ways[ship])
    chances = (others / after[:, -1, np.newaxis, np.newaxis]).astype(np.float32)
    return np.asarray(chances.take(bins) * is_possible)


def _together(first: Array, second: Array) -> Array:
    """The ways in which two groups of ships can own each set of hits between them."""
    parts, rests, starts = _splits(first.shape[1])
    return np.add.reduceat(first[:, parts] * second[:, rests], starts, axis=1)


@cache
def _splits(sets: int) -> tuple[Array, Array, Array]:
    every = np.arange(sets)
    wholes, parts = (every[:, np.newaxis] & every == every).nonzero()
    return parts, wholes ^ parts, wholes.searchsorted(every)
