"""Whether this version understands a game well enough to play it. A newer server may offer more."""

from typing import Any

from pydantic import TypeAdapter, ValidationError

from fleetfire.games.catalog import PRESETS, Rules
from fleetfire.games.model import Model
from fleetfire.games.naval.rules import NavalRules

# The names in a game's `requires` that this version can play.
FEATURES: frozenset[str] = frozenset()

_RULES: TypeAdapter[Rules] = TypeAdapter(Rules, config={"defer_build": True})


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
