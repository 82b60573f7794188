"""`fleetfire arena` as a user runs it."""

import csv
import json
import os
import pty
import re
import signal
import subprocess
from pathlib import Path

import pytest

from devtools import wait_until
from tests.cli.bots.running import FLEETFIRE, IN_ORDER, ROOT, SMALL_SEA, fleetfire, write

# It misbehaves in another way in each game, and keeps count in a file.
UNRULY = """
    import os, pathlib, signal, sys, time
    def place(rules):
        global game
        with pathlib.Path(__file__).with_name("count").open("a") as count:
            game = count.tell()
            count.write(".")
    def move(view):
        if game == 0: 1 / 0
        if game == 1: time.sleep(150)
        if game == 2: sys.exit()
        if game == 3: os._exit(3)
        if game == 4: input()
        if game == 5: return "A1"
        if game == 6: os.kill(os.getpid(), signal.SIGKILL)
        print("chatter" * 20_000, sys.stdin.read())
        os.write(1, b"chatter")
        os.write(2, b"chatter")
        return view.unused[0]
"""

# It starts a process, and then holds the interpreter so that none of its threads can run.
HOG = """
    import os, pathlib, re, subprocess
    def move(view):
        child = subprocess.Popen(["sleep", "150"])
        pathlib.Path(__file__).with_name("pids").write_text(f"{os.getppid()} {os.getpid()} {child.pid}\\n")
        re.match("(a+)+b", "a" * 31)
"""


def test_results_and_replays_are_the_same_for_any_number_of_workers(tmp_path):
    def run(workers, *more):
        folder = tmp_path / str(workers)
        bots = ROOT / "examples/hunter.py", "medium", *more
        result = fleetfire(
            "arena", *bots, *SMALL_SEA, "--games=12", "--json", "--workers", workers, "--replays", folder
        )
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout, {path.name: path.read_text() for path in folder.iterdir()}

    output, replays = run(1, "easy")
    assert run(3, "easy") == (output, replays)
    assert len(set(replays.values())) == 36
    assert {"01-hunter-vs-medium.jsonl", "02-medium-vs-hunter.jsonl"} < set(replays)
    results = json.loads(output)
    assert (results["standings"][-1]["bot"], results["forfeits"]) == ("easy", [])
    assert sum(row["wins"] for row in results["standings"]) == 36


def test_each_fault_forfeits_one_game_and_printing_none(tmp_path):
    unruly = write(tmp_path, "unruly.py", UNRULY)
    result = fleetfire(
        "arena", unruly, "easy", *SMALL_SEA, "--games=9", "--workers=1", "--move-seconds=3", "--json"
    )
    assert (result.returncode, result.stderr) == (0, "")
    results = json.loads(result.stdout)
    assert [(forfeit["games"], forfeit["reason"]) for forfeit in results["forfeits"]] == [
        ([1], "unruly.py, line 8: ZeroDivisionError: division by zero"),
        ([2], "unruly.py: move took more than 3 s."),
        ([3], "unruly.py, line 10: The bot exited."),
        ([4], "unruly.py: The bot's process exited with status 3."),
        ([5], "unruly.py, line 12: The bot asked for input, and a bot has no keyboard."),
        ([6], "unruly.py, line 13: move returned 'A1'. You have already fired at A1."),
        ([7], "unruly.py: The bot's process was ended by signal 9 (Killed)."),
    ]
    assert [(row["bot"], row["forfeits"], row["fleetsSunk"]) for row in results["standings"]] == [
        ("easy", 0, 2),
        ("unruly", 7, 2),
    ]


def test_file_that_does_not_load_stops_nobody_else(tmp_path):
    write(tmp_path, "typo.py", "def move(view)\n")
    write(tmp_path, "loud.py", f"NAME = '[red]\\x1b[2J:ship:'\n{IN_ORDER}")
    result = fleetfire(
        "arena", "typo.py", "loud.py", "Easy", *SMALL_SEA, "--games=2", "--workers=1", cwd=tmp_path
    )
    reason = "typo.py, line 1: SyntaxError: expected ':'\n"
    assert (result.returncode, result.stderr) == (
        0,
        f"typo (typo.py) does not load, and forfeits every game. {reason}",
    )
    assert "  [red][2J:ship:  " in result.stdout
    assert result.stdout.endswith(f"typo (typo.py) forfeited 4 games:\n  Game 1 and 3 more: {reason}")


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="It finds processes in /proc.")
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_progress_shows_in_a_terminal_and_no_process_outlives_the_command(tmp_path, number, status):
    pids, (screen, terminal) = tmp_path / "pids", pty.openpty()
    command = [
        *FLEETFIRE,
        "arena",
        write(tmp_path, "hog.py", HOG),
        "easy",
        "--workers=1",
        "--move-seconds=99",
    ]
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as arena:
        try:
            shown = b""
            while b"0/100" not in shown:
                shown += os.read(screen, 1000)
            wait_until(lambda: pids.read_text().endswith("\n"), ignoring=OSError, timeout=120)
            assert all(map(is_running, pids.read_text().split()))
        finally:
            arena.send_signal(number)
        os.set_blocking(screen, False)
        wait_until(lambda: arena.poll() is not None or not os.read(screen, 10_000), ignoring=BlockingIOError)
    os.close(screen)
    os.close(terminal)
    assert arena.returncode == status
    wait_until(lambda: not any(map(is_running, pids.read_text().split())))


def test_a_class_is_graded_from_its_folder(tmp_path):
    files = {
        "one/mybot.py": f"import tools\n{IN_ORDER}",
        "one/tools.py": "",
        "two/mybot.py": f"NAME = 'easy'\n{IN_ORDER}",
        "Jürgen/mybot.py": "def move(view):\n    while True: pass\n",
        "three/=bot.py": "def moove(view): pass",
        "three/venv/pyvenv.cfg": "",
        "three/venv/lib/site.py": "",
        "__MACOSX/one/._mybot.py": "",
    }
    for name, text in files.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        write(tmp_path / "class", name, text)
    options = "--games=4", "--workers=1", "--move-seconds=1", "--csv"
    result = fleetfire("arena", "class", "easy", *SMALL_SEA, *options, cwd=tmp_path)
    assert result.stdout.startswith("\ufeff")
    rows = list(csv.DictReader(result.stdout[1:].splitlines()))
    assert {row["file"]: row["bot"] for row in rows} == {
        "class/Jürgen/mybot.py": "mybot",
        "class/one/mybot.py": "mybot (2)",
        "class/three/=bot.py": "'=bot",
        "class/two/mybot.py": "easy (2)",
        "": "easy",
    }
    assert [int(row["rank"]) for row in rows] == [
        1 + sum(int(r["wins"]) > int(row["wins"]) for r in rows) for row in rows
    ]
    assert "mybot (class/Jürgen/mybot.py) forfeited" in result.stderr
    assert "Game 4 and 10 more: Benched" in result.stderr


def test_ctrl_c_prints_the_standings_so_far(tmp_path):
    command = [
        *FLEETFIRE,
        "arena",
        "easy",
        "medium",
        "hard",
        *SMALL_SEA,
        "--games=1000000",
        "--replays",
        tmp_path,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as arena:
        try:
            wait_until(lambda: len(list(tmp_path.iterdir())) > 3)
            arena.send_signal(signal.SIGINT)
            table, errors = arena.communicate(timeout=60)
        finally:
            arena.kill()
    assert (arena.returncode, errors) == (130, "Interrupted.\n")
    assert re.search(r"^1 +(easy|medium) +[1-9]", table, re.MULTILINE)
    assert re.search(r"^3 +hard +0-0-0", table, re.MULTILINE)
