"""The games on offer. A new preset or a new game is registered here, and nowhere else."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from fleetfire.games.errors import Malformed, explain
from fleetfire.games.naval.position import NavalPosition
from fleetfire.games.naval.presets import NAVAL_PRESETS
from fleetfire.games.naval.referee import NavalReferee
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.referee import Referee

Rules = NavalRules
AnyPosition = NavalPosition

PRESETS: Mapping[str, Rules] = {**NAVAL_PRESETS}


def referee_for(rules: Rules) -> Referee[Any]:
    return NavalReferee(rules)


def resolve_rules(game: str, overrides: Mapping[str, Any] | None = None) -> Rules:
    """A game's rules with some fields replaced. Raises `Malformed` unless they can be played."""
    if game not in PRESETS:
        raise Malformed(f"There is no game {game[:40]!r}. Choose from {', '.join(PRESETS)}.")
    preset = PRESETS[game]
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
    referee_for(rules).check_rules()
    return rules


@lru_cache(maxsize=1024)
def stored_referee(game: str, rules_json: str) -> Referee[Any]:
    """The referee for complete rules that `resolve_rules` once accepted."""
    return referee_for(type(PRESETS[game]).model_validate_json(rules_json))
