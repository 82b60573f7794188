"""The AI's levels, and the view from which each game is played."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from fleetfire.games.catalog import Rules
from fleetfire.games.errors import Malformed
from fleetfire.games.line.rules import LineRules
from fleetfire.games.moves import Move
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.seats import Seat
from fleetfire.strategies.budget import Budget
from fleetfire.strategies.line.easy import easy as line_easy
from fleetfire.strategies.line.hard import hard as line_hard
from fleetfire.strategies.line.medium import medium as line_medium
from fleetfire.strategies.line.view import LineView
from fleetfire.strategies.naval.easy import easy as naval_easy
from fleetfire.strategies.naval.hard import hard as naval_hard
from fleetfire.strategies.naval.medium import medium as naval_medium
from fleetfire.strategies.naval.view import NavalView

View = NavalView | LineView

# Called with its own kind of view, when that seat is to move. It keeps no state, so any process can take
# over a game.
Strategy = Callable[[Any, Random, Budget], Move]

_LEVELS: Mapping[type[Rules], Mapping[str, Strategy]] = {
    NavalRules: {"easy": naval_easy, "medium": naval_medium, "hard": naval_hard},
    LineRules: {"easy": line_easy, "medium": line_medium, "hard": line_hard},
}


def strategy_for(level: str, rules: Rules) -> Strategy:
    """Raises `Malformed` if there is no such level."""
    levels = _LEVELS[type(rules)]
    if level not in levels:
        raise Malformed(f"There is no level {level[:40]!r}. Choose from {', '.join(levels)}.")
    return levels[level]


def opening_view(rules: Rules, seat: Seat) -> View:
    """What a seat sees when a round starts. `after` carries it through the round."""
    return NavalView(rules, seat, ammo=rules.ammo) if isinstance(rules, NavalRules) else LineView(rules, seat)
