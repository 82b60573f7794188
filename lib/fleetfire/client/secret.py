"""A round's fleet with its salt: what a seat commits to, answers from, and may reveal."""

import secrets
from collections.abc import Sequence
from random import Random

from fleetfire.games.board import Cell
from fleetfire.games.facts import Result
from fleetfire.games.moves import Report, Reveal
from fleetfire.games.naval.fleet import Defence, Fleet, check_fleet, commitment_of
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


def report(rules: NavalRules, secret: Secret, earlier: Sequence[Result], cells: Sequence[Cell]) -> Report:
    """Worked out afresh from the public answers, so it is right after a resume and safe to repeat."""
    defence = Defence(rules, secret.fleet)
    defence.answer(result.cell for result in earlier if result.outcome != "MISS")
    return Report(results=defence.answer(cells))
