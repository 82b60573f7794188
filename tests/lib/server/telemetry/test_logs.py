"""Logging is set up once for a whole process, so each test has a process of its own."""

import json
import os
import pty
import subprocess
import sys

PRELUDE = """
import logging, structlog
from fleetfire.server.telemetry.logs import configure_logging
log = structlog.get_logger("ours")
"""

HOSTILE = r"""
text = "a\x1b[2J\nforged\r\x9b\u202e\ud800"
class Thing:
    def __repr__(self): return text
log.info(text, name=text, names=[text], thing=Thing())
logging.getLogger("uvicorn.error").warning("bad request %s", text)
try:
    raise ValueError(text)
except ValueError:
    log.exception("failed")
"""


def logged(program):
    run = subprocess.run([sys.executable, "-c", PRELUDE + program], capture_output=True, check=True)
    return run.stderr.decode()


def test_our_logs_and_the_libraries_are_json_off_a_terminal():
    text = logged("""
configure_logging()
log.debug("too fine")
log.info("room opened", room="ABC234")
logging.getLogger("uvicorn.error").error("lost %d", 3, exc_info=ValueError("why"))
""")
    ours, theirs = map(json.loads, text.splitlines())
    assert ours.pop("timestamp").endswith("Z")
    assert ours == {"event": "room opened", "room": "ABC234", "level": "info", "logger": "ours"}
    assert (theirs["event"], theirs["level"], theirs["exception"]) == ("lost 3", "error", "ValueError: why")


def test_logs_are_readable_on_a_terminal():
    screen, terminal = pty.openpty()
    program = PRELUDE + "configure_logging(); log.info('room opened', room='ABC234')"
    subprocess.run([sys.executable, "-c", program], stderr=terminal, env=os.environ | {"NO_COLOR": "1"})
    line = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert "] room opened " in line
    assert "room=ABC234" in line


def test_debug_level_leaves_out_the_frames_that_libraries_log():
    text = logged("""
configure_logging("debug")
log.debug("ours")
for name in ("websockets.client", "uvicorn.error", "uvicorn.access", "httpx"):
    logging.getLogger(name).info("token")
""")
    assert [json.loads(line)["event"] for line in text.splitlines()] == ["ours"]


def test_users_text_cannot_act_on_a_terminal_or_forge_a_line():
    lines = logged("configure_logging(log_format='console')" + HOSTILE).split("\n")
    assert all(line.isprintable() for line in lines)
    assert len([line for line in lines if line and not line.startswith(" ")]) == 3
    assert r"a\x1b[2J\nforged" in lines[0]


def test_users_text_stays_whole_and_inert_in_json():
    lines = logged("configure_logging(log_format='json')" + HOSTILE).removesuffix("\n").split("\n")
    assert [line.isprintable() for line in lines] == [True] * 3
    assert json.loads(lines[0])["name"] == "a\x1b[2J\nforged\r\x9b\u202e\ud800"
