"""The AI's levels, and the view from which each game is played."""

from collections.abc import Callable, Mapping
from functools import partial
from random import Random
from typing import Any, Protocol

from fleetfire.games.board import Direction
from fleetfire.games.catalog import Rules
from fleetfire.games.errors import Malformed
from fleetfire.games.line.rules import LineRules
from fleetfire.games.moves import Move
from fleetfire.games.naval.fleet import Fleet
from fleetfire.games.naval.placement import IsLate, random_fleet
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.seats import Seat
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.line.easy import easy as line_easy
from fleetfire.strategies.line.expert import expert as line_expert
from fleetfire.strategies.line.hard import hard as line_hard
from fleetfire.strategies.line.medium import medium as line_medium
from fleetfire.strategies.line.view import LineView
from fleetfire.strategies.naval.easy import easy as naval_easy
from fleetfire.strategies.naval.expert import expert as naval_expert
from fleetfire.strategies.naval.hard import hard as naval_hard
from fleetfire.strategies.naval.hiding import hidden_fleet
from fleetfire.strategies.naval.medium import medium as naval_medium
from fleetfire.strategies.naval.view import NavalView

View = NavalView | LineView

# Called with its own kind of view, when that seat is to move. It keeps no state, so any process can take
# over a game.
Strategy = Callable[[Any, Random, TimeBudget], Move]


class Placement(Protocol):
    def __call__(self, rules: NavalRules, rng: Random, is_late: IsLate = ...) -> Fleet: ...


_LEVELS: Mapping[type[Rules], Mapping[str, Strategy]] = {
    NavalRules: {"easy": naval_easy, "medium": naval_medium, "hard": naval_hard, "expert": naval_expert},
    LineRules: {"easy": line_easy, "medium": line_medium, "hard": line_hard, "expert": line_expert},
}


def strategy_for(level: str, rules: Rules) -> Strategy:
    """Raises `Malformed` if there is no such level."""
    levels = _LEVELS[type(rules)]
    if level not in levels:
        raise Malformed(f"There is no level {level[:40]!r}. Choose from {', '.join(levels)}.")
    return levels[level]


def placement_for(level: str, rules: NavalRules, forecast: Direction | None = None) -> Placement:
    """Raises `Malformed` if there is no such level."""
    return (
        partial(hidden_fleet, forecast=forecast)
        if strategy_for(level, rules) is naval_expert
        else random_fleet
    )


def opening_view(
    rules: Rules, seat: Seat, last: View | None = None, forecast: Direction | None = None
) -> View:
    """What a seat sees when a round starts. `after` carries it through the round.

    In a rematch, `last` is the seat's view at the end of the round before.
    """
    if isinstance(rules, LineRules):
        return LineView(rules, seat)
    earlier = last.remembered if isinstance(last, NavalView) else ()
    return NavalView(rules, seat, ammo=rules.ammo, earlier=earlier, forecast=forecast)
