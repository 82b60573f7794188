import asyncio
import socket
from types import SimpleNamespace

import httpx
import pytest
from prometheus_client import REGISTRY, Counter
from prometheus_client.parser import text_string_to_metric_families

from fleetfire.server.telemetry import ops as ops_module
from fleetfire.server.telemetry.ops import serving_ops


@pytest.fixture
async def ops(request, monkeypatch):
    for name, value in getattr(request, "param", {}).items():
        monkeypatch.setattr(ops_module, name, value)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        ops = SimpleNamespace(ready=False, address=listener.getsockname())
        async with (
            serving_ops(listener, ready=lambda: ops.ready),
            httpx.AsyncClient(base_url="http://{}:{}".format(*ops.address), trust_env=False) as ops.http,
        ):
            yield ops


async def test_process_is_alive_before_it_is_ready(ops):
    assert (await ops.http.get("/healthz")).status_code == 200
    assert (await ops.http.get("/readyz")).status_code == 503
    ops.ready = True
    assert (await ops.http.get("/readyz?verbose")).status_code == 200
    assert (await ops.http.head("/readyz")).status_code == 200


async def test_large_set_of_metrics_arrives_whole(ops):
    counter = Counter("ops_test_shots", "Shots.", ["cell"])
    try:
        for number in range(2000):
            counter.labels(f"{number:01000}").inc(2)
        reply = await ops.http.get("/metrics")
    finally:
        REGISTRY.unregister(counter)
    assert reply.headers["content-type"].startswith("text/plain; version=0.0.4")
    assert sum(line.endswith(" 2.0") for line in reply.text.splitlines() if "ops_test_" in line) == 2000


async def test_metrics_are_in_prometheus_format(ops):
    families = text_string_to_metric_families((await ops.http.get("/metrics")).text)
    assert "python_info" in {family.name for family in families}


async def test_other_paths_and_methods_are_refused(ops):
    assert (await ops.http.get("/")).status_code == 404
    assert (await ops.http.post("/metrics")).status_code == 405


@pytest.mark.parametrize("junk", [b"\x16\x03\x01\x00", b"hello\r\n\r\n", b"GET /\xff HTTP/1.1\r\n\r\n"])
async def test_what_is_not_http_gets_400(ops, junk):
    reader, writer = await asyncio.open_connection(*ops.address)
    writer.write(junk)
    assert (await reader.read()).startswith(b"HTTP/1.1 400 ")
    writer.close()


@pytest.mark.parametrize("ops", [{"IDLE_SECONDS": 0.01}], indirect=True)
async def test_silent_connection_is_dropped(ops):
    reader, writer = await asyncio.open_connection(*ops.address)
    assert await reader.read() == b""
    writer.close()


@pytest.mark.parametrize("ops", [{"MAX_CONNECTIONS": 1}], indirect=True)
async def test_connections_past_the_limit_are_dropped_and_the_rest_served(ops):
    first_reader, first = await asyncio.open_connection(*ops.address)
    second_reader, second = await asyncio.open_connection(*ops.address)
    assert await second_reader.read() == b""
    first.write(b"GET /healthz HTTP/1.0\r\n\r\n")
    assert (await first_reader.read()).endswith(b"alive\n")
    first.close()
    second.close()
