"""The harness's own checks must be able to fail."""

import sys

import pytest

from devtools import Process, eventually, find_program, wait_until
from devtools.programs import MissingProgram


def test_logged_traceback_is_an_error_though_the_process_lives_on(tmp_path):
    script = "import logging, signal\ntry: 1 / 0\nexcept Exception: logging.exception('')\nsignal.pause()"
    process = Process("careless", [sys.executable, "-c", script], directory=tmp_path)
    with pytest.raises(AssertionError, match="careless logged a traceback"), process:
        wait_until(lambda: "ZeroDivisionError" in process.log)
    assert not process.running


def test_process_that_dies_while_starting_shows_its_log(nats_node):
    nats_node.config = "no_such_option: 1"
    with pytest.raises(AssertionError, match=r"(?s)nats exited with 1.*no_such_option"):
        nats_node.restart()


def test_missing_program_names_the_cure():
    with pytest.raises(MissingProgram, match="make setup"):
        find_program("no-such-program")


async def test_condition_that_never_holds_fails():
    async def never():
        return []

    with pytest.raises(AssertionError, match=r"last gave \[\]"):
        await eventually(never, timeout=0)
    with pytest.raises(TypeError, match="async"):
        wait_until(never)
