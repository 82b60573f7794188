"""A server process from start to signal."""

import signal

import httpx
import pytest

from devtools import Fleetfire, NatsNode, free_port, wait_until


@pytest.fixture
def launch(tmp_path):
    launched = []

    def launch(role, *, prefix=(), **options):
        process = Fleetfire(role, directory=tmp_path, **options)
        process.command[:0] = prefix
        launched.append(process)
        process.start(wait=False)
        wait_until(lambda: process.alive or not process.running)
        return process

    yield launch
    for process in launched:
        process.kill()


def test_gateway_answers_503_and_says_what_it_waits_for_until_nats_and_rooms_come(launch, tmp_path):
    nats = NatsNode(directory=tmp_path)
    gateway = launch("gateway", nats=nats.url)

    early = httpx.post(f"{gateway.url}/api/rooms", trust_env=False, timeout=30)
    assert (early.status_code, early.headers["content-type"]) == (503, "application/problem+json")
    assert gateway.alive and not gateway.ready

    with nats:
        wait_until(lambda: "waiting for a rooms replica" in gateway.log)
        assert not gateway.ready
        launch("rooms", nats=nats.url)
        gateway.wait_ready()
        assert httpx.post(f"{gateway.url}/api/rooms", trust_env=False).status_code == 201
    wait_until(lambda: not gateway.ready)
    assert gateway.alive
    assert gateway.stop() == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signal_while_waiting_for_nats_ends_it_with_no_drain(launch, number):
    rooms = launch("rooms", nats=f"nats://127.0.0.1:{free_port()}", settings={"DRAIN_SECONDS": 600})
    rooms.signal(number)
    assert rooms.wait_exit() == 0


def test_draining_process_is_unready_but_serves_until_a_second_signal(launch):
    serve = launch("serve", settings={"DRAIN_SECONDS": 600})
    serve.wait_ready()

    serve.signal(signal.SIGTERM)
    wait_until(lambda: not serve.ready)
    assert serve.alive
    assert httpx.post(f"{serve.url}/api/rooms", trust_env=False).status_code == 201

    serve.signal(signal.SIGINT)
    assert serve.wait_exit() == 0


def test_nats_password_is_used_and_never_logged(launch, tmp_path):
    with NatsNode(directory=tmp_path, config="authorization { user: fleet, password: hunter2 }") as nats:
        settings = {"NATS_USER": "fleet", "NATS_PASSWORD": "hunter2", "LOG_LEVEL": "debug"}
        rooms = launch("rooms", nats=nats.url, settings=settings)
        rooms.wait_ready()
        assert rooms.stop() == 0
    assert "hunter2" not in rooms.log


def test_open_file_limit_is_raised_to_the_hard_limit(launch):
    limited = ["sh", "-c", 'ulimit -Sn 100 && ulimit -Hn 900 && exec "$@"', "sh"]
    rooms = launch("rooms", nats=f"nats://127.0.0.1:{free_port()}", prefix=limited)
    assert "\nprocess_max_fds 900.0\n" in rooms.metrics()
