import asyncio
import os
import re
import signal
import socket
import subprocess
import sys

import pytest

from devtools import RAISED_LIMITS, Process, eventually
from devtools.probes import fetch
from devtools.programs import ROOT
from fleetfire import Player, Server

COMMAND = [sys.executable, "-m", "scripts.cluster"]


async def test_cluster_serves_a_game_and_ctrl_c_leaves_nothing_running(tmp_path):
    settings = {f"FLEETFIRE_{name}": str(value) for name, value in RAISED_LIMITS.items()}
    env = settings | {"PYTHONPATH": str(ROOT), "TMPDIR": str(tmp_path)}
    script = Process("cluster", [*COMMAND, "--port", 0], directory=tmp_path, env=env)
    script.own_session = True
    with script:
        await eventually(lambda: "Ctrl-C" in script.log or not script.running, timeout=90)
        pids = {name: int(pid) for name, pid in re.findall(r"(\S+) +pid (\d+)", script.log)}
        replicas = {f"{role}-{number}" for role in ("gateway", "rooms", "ai") for number in (0, 1)}
        assert pids.keys() == {"nats", "nginx", "prometheus", *replicas}
        url, prometheus_url = re.findall(r"http://\S+", script.log)
        assert fetch(int(prometheus_url.rpartition(":")[2]), "/-/ready")[0] == 200

        os.kill(pids["gateway-0"], signal.SIGKILL)
        await eventually(lambda: "gateway-0 has ended" in script.log)
        async with Server(url) as server, server.connect(await server.create(ai="hard")) as seat:
            [result] = (await Player(seat, "medium").play()).results
            assert result.reason == "sunk"

        # As a terminal sends it.
        os.killpg(script.pid, signal.SIGINT)
        assert await asyncio.to_thread(script.wait_exit) == 0
    for pid in pids.values():
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_busy_port_is_named_before_anything_starts():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        ran = subprocess.run([*COMMAND, "--port", port], cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert (ran.returncode, ran.stdout) == (1, "")
    assert port in ran.stderr and "PORT=" in ran.stderr and "Traceback" not in ran.stderr
