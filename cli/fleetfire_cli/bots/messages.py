"""What a bot's process is asked, and what it replies. No request holds a fleet."""

from typing import NamedTuple

from msgspec import Struct

from fleetfire.games.naval.rules import NavalRules
from fleetfire.strategies.levels import View
from fleetfire_cli.bots.source import Source


class Begin(NamedTuple):
    """Run the file afresh."""

    source: Source
    seed: int


class Place(NamedTuple):
    rules: NavalRules


class Decide(NamedTuple):
    view: View


# None only asks whether Python has started.
Request = Begin | Place | Decide | None


class BotReply(Struct, omit_defaults=True):
    fault: str | None = None
    name: str | None = None
    # Each ship's cells, in the rules' order. None leaves the placing to the kit.
    fleet: list[list[str]] | None = None
    # A Fire or a Draw, as JSON.
    move: str = ""
    # Where the move came from, as in "bot.py, line 7: move returned 'B7'".
    origin: str = ""
