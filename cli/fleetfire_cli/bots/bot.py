"""A user's bot, as the rest of the program sees it: something that places and moves, or is at fault."""

import threading
from contextlib import suppress

from fleetfire.games.errors import RuleError
from fleetfire.games.moves import Draw, Fire, Move
from fleetfire.games.naval.fleet import Fleet
from fleetfire.games.naval.rules import NavalRules
from fleetfire.protocol.text import MAX_NAME, clean_text
from fleetfire.strategies.levels import View
from fleetfire_cli.bots.child import Child, ChildEnded
from fleetfire_cli.bots.messages import Begin, BotReply, Decide, Place, Request
from fleetfire_cli.bots.return_values import as_fleet
from fleetfire_cli.bots.source import Source

# Python's own start is none of the bot's doing, and is slow on a busy machine.
_START_SECONDS = 120
# The least that a file gets for its imports.
_LOAD_SECONDS = 30


class BotFault(Exception):
    """The bot's own failure. The message is one line, safe for a terminal."""

    def __init__(self, reason: str, *, timed_out: bool = False) -> None:
        super().__init__(clean_text(reason, 400))
        self.timed_out = timed_out


class Bot:
    """Runs a file in a process of its own. After a `BotFault`, `begin` starts another if it has to."""

    def __init__(self, source: Source, *, move_seconds: float | None, show_output: bool) -> None:
        self.name = clean_text(source.path.stem, MAX_NAME) or "bot"
        self._source = source
        self._move_seconds = move_seconds
        self._show_output = show_output
        self._child: Child | None = None
        self._origin = ""
        self._last_request: Request = None
        # `close` may come from another thread, and must not miss a process that is just starting.
        self._starting = threading.Lock()
        self._closed = False

    @property
    def is_fresh(self) -> bool:
        """It has begun a game, and done nothing in it yet."""
        return self._child is not None and isinstance(self._last_request, Begin)

    def begin(self, seed: int) -> None:
        """Start a game: the file runs afresh, with `random` seeded."""
        if self._child is None:
            with self._starting:
                if not self._closed:
                    self._child = Child("fleetfire_cli.bots.runner", show_output=self._show_output)
            self._ask(None, "Starting", _START_SECONDS)
        seconds = max(_LOAD_SECONDS, self._move_seconds or 0)
        reply = self._ask(Begin(self._source, seed), "Loading", seconds)
        self.name = clean_text(reply.name or "", MAX_NAME) or self.name

    def place(self, rules: NavalRules) -> Fleet | None:
        """None if the bot leaves it to chance."""
        cells = self._ask(Place(rules), "place", self._move_seconds).fleet
        try:
            return None if cells is None else as_fleet(rules, cells)
        except RuleError as error:
            raise BotFault(f"{self._source.path.name}: {error}") from None

    def move(self, view: View) -> Move:
        reply = self._ask(Decide(view), "move", self._move_seconds)
        self._origin = reply.origin
        for kind in (Fire, Draw):
            with suppress(ValueError):
                return kind.model_validate_json(reply.move)
        raise self.blame("That is no move.")

    def blame(self, refusal: str) -> BotFault:
        """For the last move, which the referee has refused."""
        return BotFault(f"{self._origin}. {refusal}")

    def close(self) -> None:
        self._closed = True
        self.interrupt()

    def interrupt(self) -> None:
        """End its process, even while another thread waits for it."""
        with self._starting:
            child, self._child = self._child, None
            if child is not None:
                child.kill()

    def _ask(self, request: Request, step: str, seconds: float | None) -> BotReply:
        file, child = self._source.path.name, self._child
        if child is None:
            raise BotFault(f"{file}: The bot was stopped.")
        self._last_request = request
        try:
            reply = child.ask(request, BotReply, seconds=seconds)
        except TimeoutError:
            self._forget(child)
            raise BotFault(f"{file}: {step} took more than {seconds:g} s.", timed_out=True) from None
        except ChildEnded as ending:
            self._forget(child)
            raise BotFault(f"{file}: The bot's process {ending}.") from None
        if reply.fault is not None:
            raise BotFault(reply.fault)
        return reply

    def _forget(self, child: Child) -> None:
        with self._starting:
            if self._child is child:
                self._child = None
