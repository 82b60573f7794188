"""Runs the server and Vite together: a change to Python restarts the one, and the other reloads the page."""

import argparse
import os
import signal
import subprocess
import sys
from pathlib import Path

from watchfiles import PythonFilter, watch

ROOT = Path(__file__).resolve().parent.parent
SOURCES = [ROOT / "lib", ROOT / "services", ROOT / "cli"]
# Rooms outlast each restart, and stay apart from those of the user's real server.
OWN_DATA = {"XDG_DATA_HOME": str(ROOT / ".tools" / "data")}


def start(*command: str, **variables: str) -> subprocess.Popen[bytes]:
    """In a group of its own, so that `stop` reaches what npm starts, too."""
    environment = os.environ | variables
    return subprocess.Popen(
        command, cwd=ROOT, env=environment, stdin=subprocess.DEVNULL, start_new_session=True
    )


def stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1", help="where Vite listens")
    parser.add_argument("--port", default="8080", help="the port of the server behind Vite")
    options = parser.parse_args()
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)

    serve = (sys.executable, "-m", "fleetfire_cli", "serve", "--host", "127.0.0.1", "--port", options.port)
    dev = ("npm", "--prefix", "web", "run", "dev", "--", "--host", options.host, "--clearScreen", "false")
    print("Open the address that Vite prints: that one reloads as you edit.", flush=True)
    server = start(*serve, **OWN_DATA)
    vite = start(*dev, FLEETFIRE_SERVER=f"http://127.0.0.1:{options.port}")
    try:
        for _ in watch(*SOURCES, watch_filter=PythonFilter(), raise_interrupt=False):
            print("Python changed: restarting the server.", flush=True)
            stop(server)
            server = start(*serve, **OWN_DATA)
    finally:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN)
        stop(vite)
        stop(server)


if __name__ == "__main__":
    main()
