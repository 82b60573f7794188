"""Fleetfire's own mistakes, planted here, are shown and leave the terminal usable."""

import subprocess
import sys

from tests.cli.play.terminal import environment


def broken(module, function):
    """`fleetfire play`, with a function that raises."""
    code = f"""
import {module} as module, fleetfire_cli.main
def fail(*_, **__):
    raise ZeroDivisionError("planted")
module.{function} = fail
fleetfire_cli.main.main()
"""
    return [sys.executable, "-c", code, "play"]


def test_fault_in_drawing_ends_the_game_with_its_traceback(play):
    terminal = play(program=broken("fleetfire_cli.play.scene", "Scene.help"))
    terminal.sees("Your fleet")
    terminal.type("help")
    status, lines = terminal.ends()
    assert (status, lines[-1]) == (1, "ZeroDivisionError: planted")


def test_fault_in_the_private_server_is_told_at_once_and_in_full_afterwards(play):
    terminal = play(program=broken("fleetfire_rooms.room.commands", "_spend_chat"))
    terminal.sees("Your fleet")
    terminal.type("say hello")
    terminal.sees("Fleetfire has made a mistake")
    assert b"planted" not in terminal.output
    terminal.type("quit")
    assert "    ZeroDivisionError: planted" in terminal.ends()[1]


def test_fault_in_the_private_server_goes_to_a_script_s_standard_error():
    command = broken("fleetfire_rooms.opening", "Opener.open")
    result = subprocess.run(command, input=b"", capture_output=True, env=environment(), timeout=120)
    assert result.returncode == 1
    assert b"ZeroDivisionError: planted" in result.stderr
