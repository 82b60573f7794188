"""Holding a revealed fleet against what its owner said during play."""

from fleetfire.games.errors import RuleError
from fleetfire.games.moves import Reveal
from fleetfire.games.naval.fleet import Defence, check_fleet, commitment_of
from fleetfire.games.naval.position import Sea
from fleetfire.games.naval.rules import NavalRules


def is_honest(rules: NavalRules, sea: Sea, reveal: Reveal) -> bool:
    if sea.commitment not in (None, commitment_of(reveal.salt, reveal.fleet)):
        return False
    try:
        check_fleet(rules, reveal.fleet)
    except RuleError:
        return False
    if sea.misses & rules.board.mask(cell for placed in reveal.fleet for cell in placed.cells):
        return False
    truth = Defence(rules, reveal.fleet).answer(rules.board.names[index] for index in sea.hits)
    answered = zip(sea.hits, truth, strict=True)
    sinkings = tuple((index, answer.ship) for index, answer in answered if answer.outcome == "SUNK")
    return sinkings == sea.sinkings and all(answer.outcome != "MISS" for answer in truth)
