"""Holding a revealed fleet against what its owner said during play."""

from fleetfire.games.errors import RuleError
from fleetfire.games.moves import Answer, Reveal
from fleetfire.games.naval.fleet import Defence, Fleet, check_fleet, commitment_of
from fleetfire.games.naval.position import Sea
from fleetfire.games.naval.rules import NavalRules


def is_honest(rules: NavalRules, sea: Sea, reveal: Reveal) -> bool:
    if sea.commitment not in (None, commitment_of(reveal.salt, reveal.fleet)):
        return False
    try:
        check_fleet(rules, reveal.fleet)
    except RuleError:
        return False
    return fleet_after(rules, sea, reveal.fleet) is not None


def fleet_after(rules: NavalRules, sea: Sea, fleet: Fleet) -> Fleet | None:
    """Where a legal fleet lies after the sea's gusts. None unless it bears out every answer."""
    board, defence = rules.board, Defence(rules, fleet)
    truth: list[Answer] = []
    for toward, misses, hits in (*sea.gusts, (None, sea.misses, len(sea.hits))):
        if misses & board.mask(cell for placed in defence.fleet for cell in placed.cells):
            return None
        truth += defence.answer(board.names[index] for index in sea.hits[len(truth) : hits])
        if toward:
            defence.drift(toward)
    answered = zip(sea.hits, truth, strict=True)
    sinkings = tuple((index, answer.ship) for index, answer in answered if answer.outcome == "SUNK")
    is_true = sinkings == sea.sinkings and all(answer.outcome != "MISS" for answer in truth)
    return defence.fleet if is_true else None
