"""The games on offer. A new kind of game is registered here; gateways and rooms need no change."""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from fleetfire.games.errors import Malformed, explain
from fleetfire.games.line.referee import LinePosition, LineReferee
from fleetfire.games.line.rules import LINE, LineRules
from fleetfire.games.naval.layouts import Layout
from fleetfire.games.naval.position import NavalPosition
from fleetfire.games.naval.presets import NAVAL_PRESETS
from fleetfire.games.naval.referee import NavalReferee
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.referee import Referee

Rules = NavalRules | LineRules
AnyPosition = NavalPosition | LinePosition

PRESETS: Mapping[str, Rules] = {
    **{game: preset.rules for game, preset in NAVAL_PRESETS.items()},
    "line": LINE,
}
LAYOUTS: Mapping[str, tuple[Layout, ...]] = {game: preset.layouts for game, preset in NAVAL_PRESETS.items()}


def referee_for(rules: Rules) -> Referee[Any]:
    return NavalReferee(rules) if isinstance(rules, NavalRules) else LineReferee(rules)


def preset_of(game: str) -> Rules:
    if game not in PRESETS:
        raise Malformed(f"There is no game {game[:40]!r}. Choose from {', '.join(PRESETS)}.")
    return PRESETS[game]


def resolve_rules(
    game: str, overrides: Mapping[str, Any] | None = None, checkpoint: Callable[[], None] = lambda: None
) -> Rules:
    """A game's rules with some fields replaced. Raises `Malformed` unless they can be played."""
    preset = preset_of(game)
    if not overrides:
        return preset
    try:
        merged = json.dumps({**preset.model_dump(mode="json"), **overrides})
    except (ValueError, RecursionError):
        raise Malformed("These rules cannot be played. A value is too large or too deeply nested.") from None
    try:
        rules = type(preset).model_validate_json(merged, strict=True, extra="forbid")
    except ValidationError as error:
        raise Malformed(f"These rules cannot be played. {explain(error)}") from None
    referee_for(rules).check_rules(checkpoint)
    return rules


@lru_cache(maxsize=1024)
def stored_referee(game: str, rules_json: str) -> Referee[Any]:
    """The referee for complete rules that `resolve_rules` once accepted."""
    return referee_for(type(PRESETS[game]).model_validate_json(rules_json))
