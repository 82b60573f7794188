"""The command as a user runs it: what it prints, and how it refuses."""

import re
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from importlib.metadata import version

import httpx
import pytest

from devtools import NatsNode, Process, free_port, wait_until

FLEETFIRE = [sys.executable, "-m", "fleetfire_cli"]


def run(*arguments, python=FLEETFIRE):
    return subprocess.run([*python, *map(str, arguments)], capture_output=True, text=True, timeout=60)


def refusal(*arguments):
    """The one line with which the command gives up."""
    result = run(*arguments)
    lines = [line for line in result.stderr.splitlines() if not line.startswith('{"')]
    assert (result.returncode, result.stdout, len(lines)) == (1, "", 1), result.stderr
    return lines[0].removeprefix("fleetfire: ")


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def test_version_is_shown_without_loading_the_server():
    result = run("--version", python=[sys.executable, "-X", "importtime", "-m", "fleetfire_cli"])
    assert result.stdout == f"fleetfire {version('fleetfire')}\n"
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"fastapi", "nats", "numpy", "pydantic"}


def test_busy_port_is_one_line(busy_port):
    assert refusal("serve", "--port", busy_port) == (
        f"Port {busy_port} is already in use. Stop what is using it, or choose another with --port."
    )


def test_busy_ops_port_that_was_asked_for_is_one_line(busy_port, monkeypatch):
    monkeypatch.setenv("FLEETFIRE_OPS_PORT", str(busy_port))
    assert refusal("serve", "--port", 0).endswith("choose another with FLEETFIRE_OPS_PORT.")


def test_bad_setting_is_one_line(monkeypatch):
    monkeypatch.setenv("Battleship__MaxRooms", "many")
    assert refusal("serve") == "Battleship__MaxRooms should be a valid integer, not 'many'."


def test_missing_address_is_asked_for():
    assert refusal("rooms").startswith("This command needs --nats (or FLEETFIRE_NATS)")
    assert refusal("admin", "list").endswith("without NATS, give --console http://localhost:8090.")
    assert refusal("ai", "--nats", f"127.0.0.1:{free_port()}").startswith("This command needs --server")


def test_nats_without_jetstream_is_one_line(tmp_path):
    with NatsNode(directory=tmp_path, jetstream=False) as nats:
        assert "start nats-server with --jetstream" in refusal("rooms", "--nats", nats.url, "--ops-port", 0)


def test_serve_prints_its_real_address_and_steps_around_a_busy_default_ops_port(tmp_path):
    with ExitStack() as stack:
        # If this fails, something else is keeping the port busy for us.
        with suppress(OSError):
            stack.enter_context(socket.create_server(("127.0.0.1", 9464)))
        serve = stack.enter_context(Process("serve", [*FLEETFIRE, "serve", "--port", 0], directory=tmp_path))

        url = wait_until(lambda: re.search(r"Fleetfire is ready at (\S+)\n", serve.log))[1]
        ops_port = re.search(r"are on port (\d+)\. Choose their port with --ops-port\.", serve.log)[1]

        assert httpx.post(f"{url}/api/rooms", trust_env=False).status_code == 201
        assert httpx.get(f"http://127.0.0.1:{ops_port}/readyz", trust_env=False).status_code == 200
        assert "Only this computer can open it" in serve.log
        assert "Games end when this server stops." in serve.log
