"""The arithmetic and the Python legs of `make bench`. The Node legs are not installed for the tests."""

import json
import subprocess
import sys
from dataclasses import asdict

import pytest

from benchmarks.meter import Meter, Reading, Usage
from benchmarks.peers import report
from benchmarks.peers.figures import Spread, Turn, kb_per_socket, summarise
from benchmarks.peers.leg import Unsound
from benchmarks.peers.relay_leg import relay
from benchmarks.peers.run import Plan, run, take_turn
from benchmarks.sampler.profiles import sample


def turn(**cpu_seconds):
    """A hundred shots in two seconds, which took from 1 to 100 ms."""
    used = Reading(2, {name: Usage(seconds, 0) for name, seconds in cpu_seconds.items()})
    return Turn(used, [ms / 1000 for ms in range(100, 0, -1)])


def test_cpu_is_summed_over_processes_and_compared_within_each_repeat():
    ours = [turn(gateway=1, nats=1), turn(gateway=6, nats=2), turn(gateway=2, nats=1)]
    figures = summarise(ours, {"relay": [turn(relay=0.5), turn(relay=2), turn(relay=3)]}, {})
    assert figures.cpu_us_per_shot == Spread(30_000, 20_000, 80_000)
    assert figures.cpu_us_per_shot_by_process == {"gateway": 20_000, "nats": 10_000}
    assert figures.times == {"relay": Spread(4, 1, 4)}
    assert figures.shots_per_second.median == 50
    assert figures.cores_busy == 1.5
    assert figures.latency_ms == {"p50": 50, "p90": 90, "p99": 99}


def test_memory_is_the_growth_shared_among_the_new_sockets():
    before, after = (Reading(0, {"gateway": Usage(0, size)}) for size in (50_000_000, 54_000_000))
    assert kb_per_socket(after - before, sockets=200) == {"gateway": 20}


def test_meter_counts_threads_that_have_ended_and_memory_in_use():
    script = """
import threading, time
def spin():
    while time.thread_time() < 0.2: pass
input(); thread = threading.Thread(target=spin); thread.start(); thread.join()
held = b"x" * 30_000_000
print(flush=True); input()
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        meter = Meter({"child": child.pid})
        before = meter.read()
        child.stdin.write(b"\n")
        child.stdin.flush()
        child.stdout.readline()
        used = meter.read() - before
        child.communicate(b"\n")
    assert used.cpu_seconds >= 0.2
    assert used.resident_bytes >= 29_000_000


def test_meter_counts_children_that_run_and_that_have_ended():
    spin = "import time\nwhile time.process_time() < 0.2: pass\nprint(flush=True); input()"
    command = ["sh", "-c", 'read go; "$0" -c "$1"; "$0" -c "$1"; true', sys.executable, spin]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as parent:
        meter = Meter({"parent": parent.pid})
        for _ in range(2):
            parent.stdin.write(b"\n")
            parent.stdout.readline()
        used = meter.read()
        parent.communicate(b"\n")
    # An ended child's user and system times are each cut to 10 ms.
    assert used.cpu_seconds >= 0.38


async def test_sampler_finds_the_commit_path_in_serve(tmp_path):
    profiles = await sample("serve", rooms=5, seconds=1, directory=tmp_path)
    assert profiles["serve"].total["Committer._attempt (storage/commit.py)"] > 0


async def test_both_python_legs_play_and_are_reported(tmp_path, capsys):
    plan = Plan(["fleetfire", "relay"], rooms=3, repeats=2, seconds=0.3, warm_up_seconds=0.3, memory_rooms=0)
    told = []
    results = await run(plan, tmp_path, told.append)
    assert [line.split()[1].strip(",") for line in told[2:]] == ["fleetfire", "relay", "relay", "fleetfire"]
    split = results["fleetfire"].cpu_us_per_shot_by_process
    assert list(split) == ["gateway", "rooms", "nats"] and all(split.values())

    capsys.readouterr()
    report.print_json(plan, results)
    assert json.loads(capsys.readouterr().out)["legs"]["relay"].items() >= asdict(results["relay"]).items()
    report.print_table(plan, results)
    assert "× relay" in capsys.readouterr().out


async def test_shots_that_the_server_did_not_see_void_the_run(tmp_path):
    async with relay(tmp_path) as leg:
        play = leg.play

        async def play_and_boast(seconds):
            return [*await play(seconds), 0.001]

        leg.play = play_and_boast
        with pytest.raises(Unsound, match="players counted"):
            await take_turn(leg, rooms=1, seconds=0.1)
