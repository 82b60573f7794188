"""Who plays in a tournament: bot files and built-in levels, each under a name of its own."""

import os
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from random import Random
from typing import NamedTuple

from fleetfire.games.moves import Move
from fleetfire.games.naval.fleet import Fleet
from fleetfire.games.naval.rules import NavalRules
from fleetfire.protocol.http import LEVELS
from fleetfire.protocol.text import MAX_NAME, clean_text
from fleetfire.strategies.budget import UNLIMITED
from fleetfire.strategies.levels import View, placement_for, strategy_for
from fleetfire_cli.bots.bot import Bot, BotFault
from fleetfire_cli.bots.source import Source, read_source
from fleetfire_cli.errors import CommandError

MAX_ENTRANTS = 100


class Entrant(NamedTuple):
    name: str
    # A file, or the name of a level.
    player: Source | str
    # Why its file does not load. It then forfeits every game without being run again.
    broken: str | None = None


class BuiltIn:
    """A built-in level, with the methods of a `Bot`. It has no clock, so a busy machine changes no move."""

    def __init__(self, level: str) -> None:
        self._level = level
        self._rng = Random()

    def begin(self, seed: int) -> None:
        self._rng.seed(seed)

    def place(self, rules: NavalRules) -> Fleet:
        return placement_for(self._level, rules)(rules, self._rng)

    def move(self, view: View) -> Move:
        return strategy_for(self._level, view.rules)(view, self._rng, UNLIMITED)

    def blame(self, refusal: str) -> BotFault:
        return BotFault(refusal)

    def close(self) -> None:
        """It holds nothing."""


class Broken(BuiltIn):
    def __init__(self, reason: str) -> None:
        self._reason = reason

    def begin(self, seed: int) -> None:
        raise BotFault(self._reason)


def enter(words: Sequence[str], *, move_seconds: float, show_output: bool) -> list[Entrant]:
    """Runs each file once, to learn its name and whether it loads."""
    if not 2 <= len(words) <= MAX_ENTRANTS:
        raise CommandError(f"Name 2 to {MAX_ENTRANTS} bots or levels, as in: fleetfire arena mybot.py hard")
    entrants: list[Entrant] = []
    for player in [_player(word) for word in words]:
        name, broken = (player, None) if isinstance(player, str) else _try(player, move_seconds, show_output)
        entrants.append(Entrant(_unique(name, {entrant.name for entrant in entrants}), player, broken))
    return entrants


def _player(word: str) -> Source | str:
    if word.lower() in LEVELS:
        return word.lower()
    # Path.exists raises on a very long name.
    if word.isidentifier() and not os.path.exists(word):  # noqa: PTH110
        raise CommandError(f"{word[:40]!r} is neither a file nor a level. The levels: {', '.join(LEVELS)}.")
    return read_source(Path(word))


def _try(source: Source, move_seconds: float, show_output: bool) -> tuple[str, str | None]:
    with closing(Bot(source, move_seconds=move_seconds, show_output=show_output)) as bot:
        try:
            bot.begin(0)
        except BotFault as fault:
            return bot.name, str(fault)
        return bot.name, None


def _unique(wanted: str, taken: set[str]) -> str:
    name = wanted = " ".join(wanted.split())
    for number in range(2, len(taken) + 2):
        if name in taken:
            suffix = f" ({number})"
            name = clean_text(wanted, MAX_NAME - len(suffix)) + suffix
    return name
