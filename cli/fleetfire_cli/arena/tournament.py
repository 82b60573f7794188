"""A tournament's terms, and the games that follow from them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import comb
from typing import NamedTuple

from fleetfire.games.catalog import Rules, resolve_rules
from fleetfire.games.errors import RuleError
from fleetfire_cli.arena.entrants import ArenaEntrant
from fleetfire_cli.errors import CommandError
from fleetfire_cli.rule_flags import parse_rule_flags


class Fixture(NamedTuple):
    number: int
    # Indexes of entrants. The host moves first.
    host: int
    guest: int
    seed: str
    # The entrants that forfeit without being run.
    benched: frozenset[int] = frozenset()


@dataclass(frozen=True)
class ArenaTournament:
    game: str
    rules: Rules
    entrants: list[ArenaEntrant]
    games_per_pair: int
    seed: int
    move_seconds: float
    show_output: bool
    keeps_replays: bool

    @property
    def games(self) -> int:
        return comb(len(self.entrants), 2) * self.games_per_pair

    def fixtures(self) -> Iterator[Fixture]:
        """A game's seed leaves out its number, so a pair's games are the same whoever else is entered."""
        pairs = combinations(range(len(self.entrants)), 2)
        for number, (pair, leg) in enumerate(product(pairs, range(self.games_per_pair)), 1):
            host, guest = reversed(pair) if leg % 2 else pair
            names = self.entrants[host].name, self.entrants[guest].name
            yield Fixture(number, host, guest, json.dumps([self.seed, *names, leg // 2]))


def rules_for(game: str, flags: Sequence[str]) -> Rules:
    changes = parse_rule_flags(flags)
    if "first" in changes:
        raise CommandError("The arena swaps the first move from game to game, so leave out the rule first.")
    try:
        return resolve_rules(game, changes | {"first": "host"})
    except RuleError as error:
        raise CommandError(str(error)) from None
