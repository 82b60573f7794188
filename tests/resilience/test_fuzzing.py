"""Seeded bad input for a real gateway, beside a game that must not notice.

`FUZZ_ROUNDS=200 make test-long ARGS="-k fuzzing"` runs longer, and `FUZZ_SEED` picks other input.
"""

import asyncio
import json
import os
import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from websockets.exceptions import ConnectionClosed

from tests.resilience import mutations
from tests.resilience.scenes import raw_frame, raw_line
from tests.wire import Table

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "3"))
SEED = os.environ.get("FUZZ_SEED", "0")
CLIENTS_AT_ONCE = 8
# Where the gateway is right to wait for more, so long do we wait for it.
QUIET_SECONDS = 0.2
# 1006 is no close code at all.
OUR_FAULTS = (1006, 1011)

pytestmark = pytest.mark.timeout(180 + 10 * ROUNDS)


@pytest.fixture
def fuzz(deployment):
    """Runs a client many times, each with a seed of its own, and counts the outcomes that it returns."""

    async def run(client):
        logged = {service: len(service.log) for service in deployment.services}
        outcomes = Counter()
        for number in range(ROUNDS):
            seeds = [f"{SEED}/{number}/{index}" for index in range(CLIENTS_AT_ONCE)]
            async with Table(*deployment.urls) as table:
                host, guest = await table.battle()
                clients = [client(table, Random(seed)) for seed in seeds]
                _, *found = await asyncio.gather(table.play(host, guest, winner=guest), *clients)
                await host.command("CHAT", text="Good game")
                assert "AWAY" not in host.story
            outcomes.update(outcome for each in found for outcome in each)
        for service, start in logged.items():
            assert not re.findall(r'.*"level": ?"(?:error|critical)".*', service.log[start:])
        print(f"{outcomes.total()} outcomes: {dict(outcomes)}")
        return outcomes

    return run


async def answers_to(client, data):
    """Send a text frame, and read until a second one, which is always refused, has been."""
    marker = {"v": client.version, "type": "CHAT", "text": "a", "end_of_input": 1}
    outcomes = []
    try:
        await client.socket.send(data, text=True)
        await client.socket.send(json.dumps(marker | ({"id": 1} if client.version == 2 else {})))
        async with asyncio.timeout(30):
            while "end_of_input" not in (text := await client.socket.recv()):
                frame = json.loads(text)
                outcomes.append(frame.get("code", frame["type"]))
    except ConnectionClosed:
        assert client.socket.close_code not in OUR_FAULTS, data
        outcomes.append(client.socket.close_code)
    return outcomes


async def test_mutated_frames(fuzz):
    async def client(table, rng):
        games = (await table.http.get("/api/v2/games")).json()["games"]
        outcomes, seats = [], []
        for number in range(10, 110):
            if not seats or any(seat.socket.close_code for seat in seats):
                options = {"game": rng.choice(games)["game"], "verified": rng.random() < 0.3}
                kinds = [table.battle_v1, lambda: table.mixed_battle(rng.choice(["host", "guest"]))]
                seats = await rng.choice([*kinds, *[lambda options=options: table.pair(**options)] * 2])()
            seat = rng.choice(seats)
            frame = (mutations.v1_frame if seat.version == 1 else mutations.v2_frame)(rng, number)
            outcomes += await answers_to(seat, mutations.mutated_json(rng, frame))
        ticket = await table.create(watchable=True)
        for _ in range(10):
            hello = mutations.mutated_json(rng, mutations.hello(rng, ticket["token"]))
            outcomes += await answers_to(await table.open(ticket["roomCode"]), hello)
        return outcomes

    assert (await fuzz(client)).keys() >= {"VALIDATION", "CONFLICT", "WELCOME", "FIRED", "SHOT", 1002, 1007}


async def test_raw_websocket_framing(fuzz):
    async def client(table, rng):
        outcomes = []
        ticket = await table.create()
        for _ in range(15):
            seat = await table.sit(ticket)
            frame = json.dumps(mutations.v2_frame(rng, seat.last_id + 1) | {"type": "PING"}).encode()
            data = mutations.websocket_bytes(rng, frame)
            # The zeros complete any frame that was left open.
            seat.socket.transport.write(data + raw_frame(8, (1000).to_bytes(2)) + bytes(4200))
            outcomes.append(await seat.close_code())
            assert outcomes[-1] not in OUR_FAULTS, data
        return outcomes

    assert (await fuzz(client)).keys() >= {1000, 1002, 1007}


async def test_mutated_bodies(fuzz):
    async def client(table, rng):
        games = (await table.http.get("/api/v2/games")).json()["games"]
        outcomes = []
        for _ in range(25):
            body = mutations.mutated_json(rng, mutations.room_options(rng, games))
            response = await table.http.post("/api/v2/rooms", content=body)
            if response.is_success:
                ticket = response.json()
                await table.look_up(ticket["roomCode"])
                body += b" and " + (name := mutations.mutated_json(rng, {"name": "Grace"}))
                response = await table.http.post(f"/api/v2/rooms/{ticket['roomCode']}/seats", content=name)
                await (await table.sit(ticket)).command("LEAVE")
            assert response.status_code in (201, 400, 413), body
            outcomes.append(response.status_code)
        return outcomes

    assert (await fuzz(client)).keys() >= {201, 400}


async def test_raw_http_paths_and_headers(fuzz):
    async def exchange(url, data):
        received = b""
        async with raw_line(url) as (reader, writer):
            writer.write(data)
            with suppress(TimeoutError, ConnectionError):
                while piece := await asyncio.wait_for(reader.read(1 << 20), QUIET_SECONDS):
                    received += piece
        found = [int(status) for status in re.findall(rb"HTTP/1\.1 (\d{3}) ", received)]
        assert all(status < 500 for status in found), data
        return found

    async def client(table, rng):
        code = (await table.create(watchable=True))["roomCode"]
        room = f"/api/v2/rooms/{code}"
        routes = [
            *[("GET", path) for path in ("/", f"/join/{code}", "/api/v2/config", f"/api/rooms/{code}")],
            *[("GET", path) for path in (room, f"{room}/replay")],
            *[("GET", path) for path in (f"/ws/v2/rooms/{code}", f"/ws/rooms/{code}?role=client")],
            *[("POST", path, b'{"name":"Ada"}') for path in ("/api/rooms", "/api/v2/rooms", f"{room}/seats")],
        ]
        lines = [
            b"".join(mutations.http_request(rng, *rng.choice(routes)) for _ in range(rng.choice([1, 1, 3])))
            for _ in range(40)
        ]
        found = await asyncio.gather(*(exchange(table.urls[0], data) for data in lines))
        return [status for each in found for status in each]

    assert (await fuzz(client)).keys() >= {101, 200, 201, 400, 404}
