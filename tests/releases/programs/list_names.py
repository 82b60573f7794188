"""Prints the names that a user's program, script or deployment may hold, as a list for each kind."""

import dataclasses
import inspect
import json

import typer

import fleetfire
from fleetfire.settings import Settings
from fleetfire_cli.main import app


def arguments_of(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        yield [name, parameter.name]
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield [name, f"in place {place}", parameter.name]
        if parameter.default is not parameter.empty:
            yield [name, "optional", parameter.name]


def python_names():
    """Each is a path, such as `["Server.create", "optional", "rules"]`."""
    for name in fleetfire.__all__:
        thing = getattr(fleetfire, name)
        yield [name]
        if inspect.isfunction(thing):
            yield from arguments_of(name, thing)
            continue
        yield from ([name, "is a", base.__name__] for base in thing.__mro__)
        if dataclasses.is_dataclass(thing) or name in ("Server", "Player", "Table"):
            yield from arguments_of(name, thing)
        yield from ([name, field] for field in getattr(thing, "model_fields", ()))
        for member in dir(thing):
            if not member.startswith("_"):
                yield [name, member]
                if inspect.isfunction(method := inspect.getattr_static(thing, member)):
                    yield from arguments_of(f"{name}.{member}", method)


def flags_of(words, command):
    yield words
    for parameter in command.params:
        yield from (f"{words} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts))
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from flags_of(f"{words} {name}", subcommand)


names = {
    "home": fleetfire.__file__,
    "python": list(python_names()),
    "settings": list(Settings.model_fields),
    "flags": list(flags_of("fleetfire", typer.main.get_command(app))),
}
print(json.dumps(names))
