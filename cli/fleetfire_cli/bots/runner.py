"""The program of a bot's process: it runs the user's file, and turns each mistake into one sentence."""

import inspect
import random
import sys
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, TypeVar

import numpy
from pydantic import ValidationError

from fleetfire.games.errors import RuleError, explain
from fleetfire.protocol.text import MAX_NAME, clean_text
from fleetfire_cli.bots.child import serve
from fleetfire_cli.bots.messages import Begin, BotReply, Decide, Place, Request
from fleetfire_cli.bots.return_values import as_fleet, as_move, in_brief
from fleetfire_cli.bots.source import Source

T = TypeVar("T")

# Not `__main__`, so that a file's own script does not run.
_MODULE = "fleetfire_bot"


class _Mistake(Exception):
    pass


class Runner:
    def __init__(self) -> None:
        self._module = ModuleType(_MODULE)
        self._path = Path()
        self._preloaded = set(sys.modules)

    def answer(self, request: Request) -> BotReply:
        try:
            match request:
                case Begin():
                    return self._begin(request)
                case Place(rules) if hasattr(self._module, "place"):
                    fleet, _ = self._call(
                        "place", rules, lambda value: None if value is None else as_fleet(rules, value)
                    )
                    return BotReply(fleet=None if fleet is None else [ship.cells for ship in fleet])
                case Decide(view):
                    move, origin = self._call("move", view, lambda value: as_move(view.rules, value))
                    return BotReply(move=move.model_dump_json(), origin=clean_text(origin))
            return BotReply()
        except _Mistake as mistake:
            return BotReply(fault=clean_text(str(mistake), 400))
        except BaseException as error:
            return BotReply(fault=clean_text(self._describe(error), 400))

    def _begin(self, request: Begin) -> BotReply:
        self._path = request.source.path
        if str(self._path.parent) not in sys.path:
            sys.path.append(str(self._path.parent))
        self._forget_neighbours()
        random.seed(request.seed)
        numpy.random.seed(request.seed % 2**32)
        sys.argv = [str(self._path)]
        self._module = sys.modules[_MODULE] = ModuleType(_MODULE)
        self._module.__file__ = str(self._path)
        exec(_compiled(request.source), vars(self._module))
        self._check("move", "view")
        if hasattr(self._module, "place"):
            self._check("place", "rules")
        return BotReply(name=clean_text(str(getattr(self._module, "NAME", None) or ""), MAX_NAME))

    def _forget_neighbours(self) -> None:
        """Modules from beside the file start afresh too, or one game would bear on the next."""
        for name in sys.modules.keys() - self._preloaded:
            home = self._path.parent / name.partition(".")[0]
            file = str(getattr(sys.modules[name], "__dict__", {}).get("__file__"))
            if file == f"{home}.py" or Path(file).is_relative_to(home):
                del sys.modules[name]
            else:
                self._preloaded.add(name)

    def _check(self, name: str, argument: str) -> None:
        function = getattr(self._module, name, None)
        advice = f"Write it as: def {name}({argument}):"
        if not callable(function):
            raise _Mistake(f"{self._path.name} has no function named {name}. {advice}")
        line = function.__code__.co_firstlineno if inspect.isfunction(function) else None
        if inspect.iscoroutinefunction(function):
            raise _Mistake(f"{_where(str(self._path), line)}: {name} cannot be async. {advice}")
        try:
            inspect.signature(function).bind(None)
        except TypeError:
            raise _Mistake(f"{_where(str(self._path), line)}: {name} takes one argument. {advice}") from None

    def _call(self, name: str, argument: object, read: Callable[[object], T]) -> tuple[T, str]:
        """What the function's result stands for, and the line that returned it."""
        frames: list[FrameType] = []

        def note_first_frame(frame: FrameType, event: str, _: Any) -> None:
            if event == "call":
                frames.append(frame)
                sys.setprofile(None)

        function = getattr(self._module, name)
        sys.setprofile(note_first_frame)
        try:
            value = function(argument)
        finally:
            sys.setprofile(None)
        where = _where(frames[0].f_code.co_filename, frames[0].f_lineno) if frames else self._path.name
        origin = f"{where}: {name} returned {in_brief(value)}"
        try:
            return read(value), origin
        except RuleError as error:
            raise _Mistake(f"{origin}. {error}") from None

    def _describe(self, error: BaseException) -> str:
        if isinstance(error, SyntaxError) and Path(error.filename or "").is_absolute():
            return f"{_where(str(error.filename), error.lineno)}: {type(error).__name__}: {error.msg}"
        steps = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        own = [step for step in steps if Path(step[0]).parent == self._path.parent]
        where = _where(*own[-1]) if own else self._path.name
        if isinstance(error, SystemExit):
            return f"{where}: The bot exited."
        if isinstance(error, EOFError) and "reading a line" in str(error):
            return f"{where}: The bot asked for input, and a bot has no keyboard."
        if isinstance(error, ValidationError):
            return f"{where}: {error.title}: {explain(error)}"
        return f"{where}: {type(error).__name__}: {error}".removesuffix(": ")


@cache
def _compiled(source: Source) -> CodeType:
    return compile(source.text, source.path, "exec", dont_inherit=True)


def _where(file: str, line: int | None) -> str:
    return f"{Path(file).name}, line {line}" if line else Path(file).name


if __name__ == "__main__":
    serve(Runner().answer)
