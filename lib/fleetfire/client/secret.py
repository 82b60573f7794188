"""A round's fleet with its salt: what a seat commits to, answers from, and may reveal."""

import secrets
from random import Random

from fleetfire.games.moves import Reveal
from fleetfire.games.naval.fleet import Fleet, check_fleet, commitment_of
from fleetfire.games.naval.placement import IsLate, never_late, random_fleet
from fleetfire.games.naval.rules import NavalRules
from fleetfire.strategies.levels import Placement

# It is stored in the form in which it is revealed.
Secret = Reveal


def unpredictable_fleet(
    rules: NavalRules, placement: Placement = random_fleet, is_late: IsLate = never_late
) -> Fleet:
    """From a generator of its own, which no seed and no other fleet says anything about."""
    return placement(rules, Random(secrets.randbits(256)), is_late)


def seal(rules: NavalRules, fleet: Fleet) -> Secret:
    """Raises `RuleError` for an illegal fleet, which would lose a verified game only after winning it."""
    check_fleet(rules, fleet)
    return Secret(salt=secrets.token_hex(16), fleet=list(fleet))


def commitment_to(secret: Secret) -> str:
    return commitment_of(secret.salt, secret.fleet)
