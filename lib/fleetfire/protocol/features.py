"""Whether this version understands a game well enough to play it. A newer server may offer more."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from fleetfire.games.catalog import PRESETS, Rules, preset_of
from fleetfire.games.errors import Malformed
from fleetfire.games.model import Model
from fleetfire.games.naval.rules import NavalRules

# The names in a game's `requires` that this version can play.
FEATURES = frozenset({"seas", "wind"})
FEATURES_HEADER = "Fleetfire-Features"

_RULES: TypeAdapter[Rules] = TypeAdapter(Rules, config={"defer_build": True})


def required_by(rules: Mapping[str, Any]) -> list[str]:
    """The features that it takes to play rules that are given as JSON, checked or not."""
    has_columns = rules.get("columns") not in (None, rules.get("size"))
    needs = {"seas": has_columns or rules.get("islands") or rules.get("wrap"), "wind": rules.get("wind")}
    return [feature for feature, is_needed in needs.items() if is_needed]


def required_by_game(game: str, changes: Mapping[str, Any] | None = None) -> list[str]:
    return required_by(preset_of(game).model_dump() | dict(changes or {}))


def parse_features(header: str) -> frozenset[str]:
    return FEATURES.intersection(header.lower().replace(",", " ").split())


def check_playable(requires: Iterable[str], features: Iterable[str]) -> None:
    if lacking := sorted(set(requires).difference(features)):
        raise Malformed(f"Update Fleetfire to play this game. Your client lacks: {', '.join(lacking)}.")


class GameTerms(Model):
    """What a listed game, a room's look-up and OPENED all say, read before anything else in them."""

    game: str
    rules: dict[str, Any] | None = None
    requires: list[str] | None = None

    @property
    def is_understood(self) -> bool:
        try:
            rules = _RULES.validate_python(self.rules, extra="forbid")
        except ValidationError:
            return False
        # Naval rules describe their game in full, whatever its name. A size and a first seat do not.
        is_known = self.game in PRESETS or isinstance(rules, NavalRules)
        return is_known and FEATURES.issuperset(self.requires or ())
