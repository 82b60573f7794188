"""Playing games with some weights, and noting for each shot what can be learnt from it."""

from typing import NamedTuple

import numpy as np

from benchmarks.training.games import CHART, COVER, STARTS, Array, DenseCover, Games, Odds, count_of
from fleetfire.strategies.naval.aim import target_and_stage
from fleetfire.strategies.naval.expert import SURE
from fleetfire.strategies.naval.features import Features, Ships, features_of

# So many games' arrays fit in the processor's cache.
_GAMES_AT_ONCE = 500


class Shots(NamedTuple):
    """A row for each shot. Those of a game are in order, and together."""

    game: Array
    stage: Array
    departure: Array
    """The features of its cell, less their mean over the cells that might have been drawn."""
    hits: Array
    room: Array
    """For each ship, before the shot: the hits on it, and the berths in its `Games.room`."""
    is_hit: Array
    chances: Array
    """For each ship, as `Games.fire` gives them."""


def play(weights: Array, count: int, rng: np.random.Generator) -> Shots:
    """Each cell is drawn with a chance in proportion to e to the power of its worth."""
    turns = []
    for first in range(0, count, _GAMES_AT_ONCE):
        games = Games(min(_GAMES_AT_ONCE, count - first), rng)
        while len(games.numbers):
            stages, cells, departures = _aim(games.odds(), weights.astype(np.float32), rng)
            room = np.stack([count_of(berths) for berths in games.room], axis=1)
            turns.append(
                Shots(first + games.numbers, stages, departures, games.hits.copy(), room, *games.fire(cells))
            )
    columns = [np.concatenate(column) for column in zip(*turns, strict=True)]
    order = columns[0].argsort(kind="stable")
    return Shots(*(column[order] for column in columns))


def features_in(odds: Odds, kind: int) -> Array:
    """By game, feature and cell, for games whose target is of this kind."""
    target, others = (
        Ships(DenseCover(COVER.matrix[berths]), odds.untouched.compress(berths, axis=1))
        for berths in (CHART.kinds == kind, CHART.kinds != kind)
    )
    return np.stack(features_of(odds.struck, odds.sinking, target, others), axis=1)


def _aim(odds: Odds, weights: Array, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    ships = np.add.reduceat(odds.untouched, STARTS[:-1], axis=1)
    kinds, stages = target_and_stage(CHART, ships, odds.struck)
    hitting = odds.struck + COVER.by_cell(odds.untouched)
    # A sure hit is made at once, and teaches nothing.
    cells, has_choice = odds.struck.argmax(axis=1), odds.struck.max(axis=1) <= SURE
    departures = np.zeros((len(cells), len(Features._fields)), np.float32)
    for kind in np.unique(kinds[has_choice]).tolist():
        games = (has_choice & (kinds == kind)).nonzero()[0]
        features = features_in(Odds(*(part[games] for part in odds)), kind)
        # Beside the best chance of a hit, a feature is worth about as many shots early in a game as late.
        scale = 1 / hitting[games].max(axis=1, keepdims=True)
        worth = ((scale * weights[stages[games]])[:, np.newaxis] @ features)[:, 0]
        worth[hitting[games] == 0] = -np.inf
        chances = np.exp(np.maximum(worth - worth.max(axis=1, keepdims=True), -50)) * (worth > -np.inf)
        running = chances.cumsum(axis=1)
        drawn = cells[games] = (running > running[:, -1:] * rng.random((len(games), 1))).argmax(axis=1)
        mean = (features @ chances[:, :, np.newaxis])[:, :, 0] / running[:, -1:]
        departures[games] = scale * (features[np.arange(len(games)), :, drawn] - mean)
    return stages, cells, departures
