"""What a bot's file may say, and what it is told about its mistakes."""
# ruff: noqa: E501

import json

import pytest

from fleetfire.games.catalog import resolve_rules
from fleetfire.strategies.levels import opening_view
from fleetfire_cli.bots.child import Child
from fleetfire_cli.bots.messages import Begin, BotReply, Decide, Place
from fleetfire_cli.bots.source import read_source
from fleetfire_cli.errors import CommandError
from tests.cli.bots.running import IN_ORDER, SMALL, write

SEA = resolve_rules("classic", SMALL)
FIRE, DRAW = Decide(opening_view(SEA, "host")), Decide(opening_view(resolve_rules("line"), "host"))


@pytest.fixture(scope="module")
def runner():
    child = Child("fleetfire_cli.bots.runner", show_output=False)
    yield child
    child.kill()


@pytest.fixture
def ask(runner, tmp_path):
    def ask(code, request, seed=0):
        path = tmp_path / "bot.py"
        path.write_bytes(code if isinstance(code, bytes) else code.encode())
        begun = runner.ask(Begin(read_source(path), seed), BotReply)
        return begun if begun.fault or request is None else runner.ask(request, BotReply)

    return ask


def returning(value, function="move"):
    return (
        f"from fleetfire import *\n{IN_ORDER * (function != 'move')}def {function}(x):\n    return {value}\n"
    )


@pytest.mark.parametrize(
    ("value", "asked", "move"),
    [
        ("'B3'", FIRE, {"cells": ["B3"], "weapon": None}),
        ("' b3 '", FIRE, {"cells": ["B3"], "weapon": None}),
        ("'A1, B2'", FIRE, {"cells": ["A1", "B2"], "weapon": None}),
        ("(cell for cell in x.unused[:2])", FIRE, {"cells": ["A1", "A2"], "weapon": None}),
        ("__import__('numpy').array(x.unused)[1]", FIRE, {"cells": ["A2"], "weapon": None}),
        ("Fire(cells=['B3'], weapon='bomb')", FIRE, {"cells": ["B3"], "weapon": "bomb"}),
        ("'a1 - c3'", DRAW, {"from": "A1", "to": "C3"}),
        ("('A1', 'C3')", DRAW, {"from": "A1", "to": "C3"}),
        ("x.legal[0]", DRAW, {"from": "A1", "to": "A2"}),
    ],
)
def test_move_is_understood(ask, value, asked, move):
    assert json.loads(ask(returning(value), asked).move) == move


@pytest.mark.parametrize(
    "value",
    [
        "{'boat': 'e2-d2', 'CRUISER': 'A1-A3'}",
        "[['A1', 'A2', 'A3'], 'D2 E2']",
        "[PlacedShip(ship='BOAT', cells=['D2', 'E2']), PlacedShip(ship='CRUISER', cells=['A1', 'A2', 'A3'])]",
    ],
)
def test_fleet_is_understood(ask, value):
    assert ask(returning(value, "place"), Place(SEA)).fleet == [["A1", "A2", "A3"], ["D2", "E2"]]


@pytest.mark.parametrize("code", [IN_ORDER, returning("None", "place")])
def test_placing_may_be_left_to_the_kit(ask, code):
    assert ask(code, Place(SEA)) == BotReply()


ADVICE = 'Return a cell such as "B7", a list of cells, or a Fire.'


@pytest.mark.parametrize(
    ("code", "asked", "fault"),
    [
        ("x = 1\ndef move(view)\n", None, "bot.py, line 2: SyntaxError: expected ':'"),
        ("\nimport nothing\n", None, "bot.py, line 2: ModuleNotFoundError: No module named 'nothing'"),
        ("def moves(view): ...", None, "bot.py has no function named move. Write it as: def move(view):"),
        ("\ndef move(): ...", None, "bot.py, line 2: move takes one argument. Write it as: def move(view):"),
        ("async def move(v): ...", None, "bot.py, line 1: move cannot be async. Write it as: def move(view):"),
        ("import random\ndef move(v):\n  random.choice([])", FIRE, "bot.py, line 3: IndexError: Cannot choose from an empty sequence"),
        ("def move(v):\n  raise OSError('a\\n\\x1b[2Jb')", FIRE, "bot.py, line 2: OSError: a [2Jb"),
        ("def move(v):\n  raise SystemExit", FIRE, "bot.py, line 2: The bot exited."),
        ("def move(v):\n  input()", FIRE, "bot.py, line 2: The bot asked for input, and a bot has no keyboard."),
        ("def move(v):\n  if v:\n    return 1, 2\n  return 'A1'", FIRE, f"bot.py, line 3: move returned (1, 2). {ADVICE}"),
        ("def move(v):\n  pass", FIRE, f"bot.py, line 2: move returned None. {ADVICE}"),
        (returning("object()"), FIRE, f"bot.py, line 3: move returned <object object>. {ADVICE}"),
        (returning("'B7'"), FIRE, "bot.py, line 3: move returned 'B7'. B7 is off the board, which runs from A1 to E5."),
        (returning("Fire(cells='A1')"), FIRE, "bot.py, line 3: Fire: cells: Input should be a valid list."),
        (returning("'A1'"), DRAW, "bot.py, line 3: move returned 'A1'. Return a line such as \"A1-C3\", or one of view.legal."),
        (returning("[]", "place"), Place(SEA), "bot.py, line 5: place returned []. Return the cells of each of CRUISER, BOAT."),
        (returning("['A1-A3', 'A3-B3']", "place"), Place(SEA), "bot.py, line 5: place returned ['A1-A3', 'A3-B3']. BOAT overlaps another ship."),
    ],
)  # fmt: skip
def test_mistake_gets_one_sentence_with_its_line(ask, code, asked, fault):
    assert ask(code, asked).fault == fault


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_file_is_read_however_it_was_saved(ask, encoding):
    assert ask(f"NAME = 'Zoë'\n{IN_ORDER}".replace("\n", "\r\n").encode(encoding), None).name == "Zoë"


def test_file_may_have_dataclasses_and_a_script_of_its_own(ask):
    code = (
        "from dataclasses import dataclass\n@dataclass\nclass A:\n  b: 'int'\nassert __name__ != '__main__'\n"
    )
    assert ask(code + IN_ORDER, None).fault is None


def test_each_game_starts_from_its_seed_alone(ask, tmp_path):
    write(tmp_path, "memory.py", "games = []")
    code = "import memory, numpy, random\nmemory.games += [1]\n" + IN_ORDER
    code += "NAME = f'{len(memory.games)} {random.random():.6f} {numpy.random.rand():.6f}'"
    first, other, again = (ask(code, None, seed).name.split() for seed in (1, 2, 1))
    assert first == again
    assert [a == b for a, b in zip(first, other, strict=True)] == [True, False, False]


def test_file_that_is_missing_or_huge_is_refused(tmp_path):
    with pytest.raises(CommandError, match=r"Cannot read .*nobody\.py: No such file"):
        read_source(tmp_path / "nobody.py")
    with pytest.raises(CommandError, match="is over 4 MB"):
        read_source(write(tmp_path, "huge.py", "#" * (4 * 2**20 + 1)))
