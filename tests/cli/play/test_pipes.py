"""Scripts, and the one line with which the command gives up."""

import subprocess

import pytest

from devtools import free_port
from fleetfire_cli.errors import CommandError
from fleetfire_cli.game_plan import make_plan
from fleetfire_cli.rule_flags import parse_rule_flags
from tests.cli.play.terminal import PLAY, environment


def pipe(script, *arguments, program=PLAY, **variables):
    result = subprocess.run(
        [*program, *arguments], input=script, capture_output=True, env=environment(**variables), timeout=120
    )
    return result.returncode, result.stdout.decode(), result.stderr.decode()


def test_whole_game_goes_through_a_pipe_from_a_file_saved_on_windows():
    cells = [f"{row}{column}" for row in "abcdefghij" for column in range(1, 11)]
    lines = ["random", "say h\u00e9", "\x1b[2J", "x" * 100_000, *cells]
    script = "\r\n".join(lines).encode("utf-8-sig") + b"\r\n\xff"
    status, output, errors = pipe(script, "--ai", "easy", PYTHONIOENCODING="ascii")
    assert (status, errors) == (0, "")
    assert "Rules of classic" in output
    assert "<You> h?\n" in output
    assert "You fire: A1 " in output
    assert "whole fleet" in output
    assert "\x1b" not in output
    assert output.endswith("You have left the room.\n")


def test_script_surrenders_takes_a_rematch_and_runs_dry(cluster):
    status, output, errors = pipe(
        b"coast\nb7\nend\nyes\nconvoy\nc8\n", "--server", cluster.url, "--ai", "easy"
    )
    story = ["You fire: B7", "You surrendered.", "Round 2.", "You fire: C8"]
    assert sorted(story, key=output.index) == story
    assert (status, errors) == (1, "fleetfire: The input ended before the game did.\n")


def test_script_saved_by_powershell_is_read():
    _, output, _ = pipe("random\r\nsay \u010a\u00e9\r\nb7\r\n".encode("utf-16"), PYTHONIOENCODING="utf-8")
    assert "<You> \u010a\u00e9\n" in output
    assert "You fire: B7" in output


def test_unreachable_server_is_one_line():
    url = f"http://127.0.0.1:{free_port()}"
    advice = "Check the address, and that it is running."
    assert pipe(b"", "--server", url) == (
        1,
        "",
        f"fleetfire: The server at {url} cannot be reached. {advice}\n",
    )


def test_wrong_code_is_one_line(cluster):
    status, output, errors = pipe(b"", "zzzzzz", "--server", cluster.url)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert "room" in errors


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ({"room": "ABC234"}, "Give the whole link"),
        ({"quick": True}, "Strangers meet on a server"),
        ({"quick": True, "ai": "easy"}, "Choose one opponent"),
        ({"room": "ABC234", "game": "xl"}, "The host has chosen"),
        ({"ai": "brutal"}, "Choose from easy, medium"),
        ({"clock": 0}, "--clock should be greater than or equal to 1"),
        ({"game": "chess"}, "Choose from classic"),
        ({"rules": ["size"]}, "a name and a value"),
        ({"rules": ["size=99"]}, "less than or equal to 26"),
    ],
)
def test_flags_that_cannot_work_are_explained(flags, advice, monkeypatch):
    monkeypatch.delenv("FLEETFIRE_SERVER", raising=False)
    unset = dict.fromkeys(["room", "server", "game", "ai", "name", "clock"]) | {"quick": False, "rules": []}
    with pytest.raises(CommandError, match=advice):
        make_plan(**unset | flags)


def test_rule_flags_take_numbers_words_and_json():
    flags = ["Size = 12", "touching=False", "again=Hit", 'prices={"bomb": 9}']
    assert parse_rule_flags(flags) == {"size": 12, "touching": False, "again": "hit", "prices": {"bomb": 9}}
