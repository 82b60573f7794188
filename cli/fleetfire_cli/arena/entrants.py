"""Who plays in a tournament: bot files and built-in levels, each under a name of its own."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from fleetfire.games.board import Direction
from fleetfire.games.moves import Move
from fleetfire.games.naval.fleet import Fleet
from fleetfire.games.naval.rules import NavalRules
from fleetfire.protocol.http import LEVELS
from fleetfire.protocol.text import MAX_NAME, clean_text
from fleetfire.strategies.budget import UNLIMITED
from fleetfire.strategies.levels import View, placement_for, strategy_for
from fleetfire_cli.arena.folders import bots_in
from fleetfire_cli.bots.bot import Bot, BotFault
from fleetfire_cli.bots.source import Source, read_source
from fleetfire_cli.errors import CommandError
from fleetfire_cli.paths import with_home

MAX_ENTRANTS = 100
_LONGEST_PATH = 1000


class ArenaEntrant(NamedTuple):
    name: str
    # A file, or the name of a level.
    player: Source | str
    # Why its file does not load. It then forfeits every game without being run again.
    broken: str | None = None
    # As it was typed, or found in a folder.
    file: str | None = None


class BuiltIn:
    """A built-in level, with the methods of a `Bot`. It has no clock, so a busy machine changes no move."""

    def __init__(self, level: str) -> None:
        self._level = level
        self._rng = Random()

    def begin(self, seed: int) -> None:
        self._rng.seed(seed)

    def place(self, rules: NavalRules, forecast: Direction | None) -> Fleet:
        return placement_for(self._level, rules, forecast)(rules, self._rng)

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


def enter(words: Sequence[str], *, move_seconds: float, show_output: bool) -> list[ArenaEntrant]:
    """Runs each file once, to learn its name and whether it loads."""
    found = list(islice((entrant for word in words for entrant in _named_by(word)), MAX_ENTRANTS + 1))
    if not 2 <= len(found) <= MAX_ENTRANTS:
        raise CommandError(f"Name 2 to {MAX_ENTRANTS} bots or levels, as in: fleetfire arena mybot.py hard")
    levels = {entrant.name for entrant in found if entrant.file is None}
    entrants: list[ArenaEntrant] = []
    for entrant in found:
        name, broken = entrant.name, entrant.broken
        if isinstance(entrant.player, Source) and broken is None:
            name, broken = _try(entrant.player, move_seconds, show_output)
        # A level keeps its name, whatever a file calls itself.
        taken = {earlier.name for earlier in entrants} | (levels if entrant.file else set())
        entrants.append(entrant._replace(name=_unique(name, taken), broken=broken))
    return entrants


def _named_by(word: str) -> Iterator[ArenaEntrant]:
    if word.lower() in LEVELS:
        yield ArenaEntrant(word.lower(), word.lower())
    # Path's own tests raise on a very long name.
    elif os.path.isdir(folder := with_home(Path(word))):  # noqa: PTH112
        if not (files := list(islice(bots_in(folder), MAX_ENTRANTS + 1))):
            raise CommandError(f"There is no Python file in {clean_text(word)}.")
        yield from map(_handed_in, files)
    elif word.isidentifier() and not os.path.exists(word):  # noqa: PTH110
        raise CommandError(f"{word[:40]!r} is neither a file nor a level. The levels: {', '.join(LEVELS)}.")
    else:
        yield _file_entrant(Path(word), read_source(Path(word)))


def _handed_in(file: Path) -> ArenaEntrant:
    """One file that cannot be read must not stop a whole class."""
    try:
        return _file_entrant(file, read_source(file))
    except CommandError as error:
        return _file_entrant(file, Source(file, ""), str(error))


def _file_entrant(file: Path, source: Source, broken: str | None = None) -> ArenaEntrant:
    return ArenaEntrant(clean_text(file.stem, MAX_NAME), source, broken, clean_text(str(file), _LONGEST_PATH))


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
