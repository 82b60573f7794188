"""Saves what this release stores, for later releases to open: `python -m tests.formats.capture NAME`.

Run it when a format changes. A saved folder is never edited or removed.
"""

import asyncio
import io
import json
import shutil
import sys
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from devtools import NatsNode
from fleetfire import Player, Secret, Server, Ticket
from fleetfire.clock import MINUTE_MS, now
from fleetfire.games.catalog import PRESETS
from fleetfire.server.admin.backup import Backup
from fleetfire.server.admin.orders import Orders
from fleetfire.server.ai_jobs import AI_SEATS
from fleetfire.server.broker import StreamSpec
from fleetfire.server.broker.embedded import EmbeddedBroker
from fleetfire.server.broker.nats import NatsBroker
from fleetfire.settings import Settings
from fleetfire_cli.assembly import local_server, make_operations
from fleetfire_cli.lasting import lasting
from fleetfire_cli.seat_file import SavedSeat, SeatFile, SeatRequest

SAVED = Path(__file__).parent / "saved"
STREAMS = (
    *("rooms", "closed", "archive", "kept", "tournaments", "alarms", "ai_fleets", "matches", "orders"),
    *("cap", "shares", "relaxed", "relaxed_shares", "awake", "tournament_cap", "tournament_shares"),
)
MAINTENANCE = "Back at noon ☕"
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


async def play_halfway(server, stack, ticket):
    player = StopsEarly(await stack.enter_async_context(server.connect(ticket)), "easy")
    await player.connection.chat("Good luck 🍀")
    with suppress(Halfway):
        await player.play()
    assert not player.table.round.over
    return {"ticket": ticket.model_dump(), "secret": player.secret}


async def play(server, stack):
    """Each game is left in mid-play against the AI, one more is played out, and a quick match waits."""
    seats = []
    for game in PRESETS:
        ticket = await server.create(game, name="Zoë", ai="easy", verified=True, turn_seconds=60)
        seats.append(await play_halfway(server, stack, ticket))
    closed = await server.create(rules=TINY, ai="easy", verified=True, watchable=True)
    async with server.connect(closed) as seat:
        await Player(seat, "easy", rounds=2).play()
        await seat.leave()
    waiting = await server.quick_match("line", name="Zoë")
    await stack.enter_async_context(server.connect(waiting))
    seats.append({"ticket": waiting.model_dump(), "awaits": "line"})
    return seats, closed.room_code


async def leave_asleep(server):
    async with AsyncExitStack() as stack:
        ticket = await server.create(name="Zoë", ai="easy", verified=True, pace="relaxed")
        return await play_halfway(server, stack, ticket)


async def queue_up(server, stack):
    """Two tabs of one browser wait for strangers."""
    tickets = [await server.quick_match("classic", client="one browser") for _ in range(2)]
    for ticket in tickets:
        await stack.enter_async_context(server.connect(ticket))
    return [ticket.model_dump() for ticket in tickets]


async def begin_tournament(server):
    """Of the three matches, one that Zoë has played is over, and her other awaits her."""
    tournament = await server.create_tournament("Friday cup", rules=TINY)
    entrant = await tournament.enter("Zoë")
    for level in ("easy", "medium"):
        await tournament.add_ai(level)
    await tournament.start()
    ticket = await anext(entrant.games())
    async with server.connect(ticket) as seat:
        await Player(seat, "easy").play()
        await seat.leave()
    while sum(match.decision is not None for match in (await tournament.look_up()).matches) < 2:
        await asyncio.sleep(0.1)
    return {"code": tournament.code, "entrant": entrant.token, "played": ticket.room_code}


def save_seat_files(folder, seat):
    saved = SavedSeat(version=1, server="https://fleetfire.example", ticket=Ticket(**seat["ticket"]))
    secret = Secret.model_validate(seat["secret"])
    SeatFile(folder / "seat.json").save(saved.with_secret(1, secret).with_secret(2, secret))
    request = SeatRequest(server=saved.server, key="k" * 22, room="ABC234", options=None, name="Zoë")
    SeatFile(folder / "seat-request.json").save(request)


async def save_embedded_store(folder, backup):
    with TemporaryDirectory() as data:
        broker = EmbeddedBroker(Path(data))
        await Backup(io.BytesIO(backup)).restore(broker, lasting(Settings(), broker))
        await broker.close()
        shutil.copy(Path(data, "store.sqlite"), folder)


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
            later = {"tournament": await begin_tournament(server), "asleep": await leave_asleep(server)}
            seats, closed = await play(server, clients)
            later |= {"queue": await queue_up(server, clients), "at": now()}
            await Orders(broker).set_block("another-client", closed, now() + 60 * MINUTE_MS, now())
            async with httpx.AsyncClient() as http:
                replay = (await http.get(f"{url}/api/v2/rooms/{closed}/replay")).text
            # While the players are still connected, as a crash would leave it.
            entries = [entry async for entry in entries_of(broker)]
            await Orders(broker).set_maintenance(MAINTENANCE)
            backup = b"".join([chunk async for chunk in make_operations(Settings(), broker).backup()])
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
    (folder / "since-0.2.json").write_text(json.dumps(later) + "\n")
    (folder / "backup.zip").write_bytes(backup)
    save_seat_files(folder, seats[0])
    await save_embedded_store(folder, backup)


if __name__ == "__main__":
    with NatsNode() as node:
        asyncio.run(capture(SAVED / sys.argv[1], node.url))
