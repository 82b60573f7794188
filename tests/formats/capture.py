"""Saves what this release stores, for later releases to open: `python -m tests.formats.capture NAME`.

Run it when a format changes. A saved folder is never edited or removed.
"""

import asyncio
import json
import sys
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import httpx

from devtools import NatsNode
from fleetfire import Player, Server
from fleetfire.games.catalog import PRESETS
from fleetfire.server.ai_jobs import AI_SEATS
from fleetfire.server.broker import StreamSpec
from fleetfire.server.broker.nats import NatsBroker
from fleetfire.settings import Settings
from fleetfire_cli.assembly import local_server

SAVED = Path(__file__).parent / "saved"
STREAMS = ("rooms", "closed", "archive", "cap", "shares", "ai_fleets", "matches")
TINY = {"size": 5, "fleet": [{"ship": "BOAT", "shape": ["**"]}]}
QUICK = {"ai_move_delay_ms": 0, "messages_per_second": 10_000, "message_burst": 10_000}


class Halfway(Exception):
    pass


class StopsEarly(Player):
    secret = None

    async def keep(self, round_number, secret):
        self.secret = secret.model_dump(mode="json")
        return secret

    async def move(self):
        if self.table.n > (5 if self.table.opened.game == "line" else 14):
            raise Halfway
        return await super().move()


async def play(server, stack):
    """Each game is left in mid-play against the AI, one more is played out, and a quick match waits."""
    seats = []
    for game in PRESETS:
        ticket = await server.create(game, name="Zoë", ai="easy", verified=True, turn_seconds=60)
        player = StopsEarly(await stack.enter_async_context(server.connect(ticket)), "easy")
        await player.connection.chat("Good luck 🍀")
        with suppress(Halfway):
            await player.play()
        assert not player.table.round.over
        seats.append({"ticket": ticket.model_dump(), "secret": player.secret})
    closed = await server.create(rules=TINY, ai="easy", verified=True, watchable=True)
    async with server.connect(closed) as seat:
        await Player(seat, "easy", rounds=2).play()
        await seat.leave()
    waiting = await server.quick_match("line", name="Zoë")
    await stack.enter_async_context(server.connect(waiting))
    seats.append({"ticket": waiting.model_dump(), "awaits": "line"})
    return seats, closed.room_code


async def entries_of(broker):
    for name in STREAMS:
        stream, start = broker.stream(StreamSpec(name)), 1
        while entry := await stream.first(start=start):
            data = entry.data.decode(errors="surrogateescape")
            yield {"stream": name, "seq": entry.seq, "key": entry.key, "data": data}
            start = entry.seq + 1


async def capture(folder, nats_url):
    broker = NatsBroker([nats_url])
    await broker.connect()
    async with AsyncExitStack() as stack:
        url = await stack.enter_async_context(local_server(Settings(nats=nats_url, **QUICK)))
        async with AsyncExitStack() as clients:
            server = await clients.enter_async_context(Server(url))
            seats, closed = await play(server, clients)
            async with httpx.AsyncClient() as http:
                replay = (await http.get(f"{url}/api/v2/rooms/{closed}/replay")).text
            # While the players are still connected, as a crash would leave it.
            entries = [entry async for entry in entries_of(broker)]
    queue, jobs = broker.queue(AI_SEATS), {}
    # One may be on lease for a while yet.
    while len(jobs) < await queue.size():
        jobs |= {job.key: job.data.decode() for job in await queue.take(100, wait_seconds=5)}
    entries += [{"queue": AI_SEATS.name, "key": key, "data": data} for key, data in jobs.items()]
    await broker.close()

    folder.mkdir(parents=True)
    (folder / "broker.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    (folder / "seats.json").write_text(json.dumps(seats) + "\n")
    (folder / "replay.jsonl").write_text(replay, encoding="utf-8")


if __name__ == "__main__":
    with NatsNode() as node:
        asyncio.run(capture(SAVED / sys.argv[1], node.url))
