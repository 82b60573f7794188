import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass

import httpx
import pytest

from fleetfire.server.broker.interface import Misconfigured
from fleetfire_cli import assembly
from fleetfire_cli.assembly import local_server, start_services


@dataclass
class Witness:
    name: str
    steps: list
    ready = True

    async def start(self):
        if self.name == "broken":
            raise Misconfigured("No.")
        self.steps.append(f"start {self.name}")

    async def stop(self):
        if self.name == "stuck":
            await asyncio.Future()
        self.steps.append(f"stop {self.name}")


async def start_and_stop(steps, *names):
    async with AsyncExitStack() as stack:
        await start_services([Witness(name, steps) for name in names], stack)


async def test_services_stop_in_the_reverse_of_their_start():
    await start_and_stop(steps := [], "rooms", "gateway")
    assert steps == ["start rooms", "start gateway", "stop gateway", "stop rooms"]


async def test_failed_start_stops_what_had_started():
    with pytest.raises(Misconfigured):
        await start_and_stop(steps := [], "rooms", "broken", "ai")
    assert steps == ["start rooms", "stop rooms"]


async def test_stuck_service_does_not_keep_the_next_from_stopping(monkeypatch):
    monkeypatch.setattr(assembly, "STOP_SECONDS", 0.1)
    await start_and_stop(steps := [], "rooms", "stuck")
    assert steps[-1] == "stop rooms"


async def test_local_servers_are_separate_and_leave_no_task_behind():
    before = asyncio.all_tasks()
    async with local_server() as one, local_server() as other, httpx.AsyncClient(trust_env=False) as http:
        path = (await http.post(f"{one}/api/rooms")).headers["location"]
        assert (await http.get(one + path)).status_code == 200
        assert (await http.get(other + path)).status_code == 404
    assert asyncio.all_tasks() == before


async def test_local_server_touches_no_disk_whatever_the_environment_says(monkeypatch, tmp_path):
    for name in ("XDG_DATA_HOME", "FLEETFIRE_DATA"):
        monkeypatch.setenv(name, str(tmp_path))
    async with local_server() as url, httpx.AsyncClient(trust_env=False) as http:
        assert (await http.post(f"{url}/api/rooms")).status_code == 201
    assert list(tmp_path.iterdir()) == []
