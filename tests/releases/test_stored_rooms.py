"""The second promise: what a release's services stored in NATS opens whole in today's."""

import asyncio
from contextlib import AsyncExitStack

import httpx
import pytest

from devtools import RAISED_LIMITS, Cluster, eventually
from devtools.releases import TODAY
from fleetfire import Player, Server
from tests.releases.endings import PLAYED_OUT

pytestmark = [pytest.mark.releases, pytest.mark.timeout(600)]


class Pausing(Player):
    """Makes one move, and no more until `upgraded` is set."""

    def __init__(self, connection, upgraded):
        super().__init__(connection, "medium")
        self.upgraded = upgraded
        self.moves = 0

    @property
    def paused(self):
        return self.moves > 1

    async def move(self):
        self.moves += 1
        if self.paused:
            await self.upgraded.wait()
        return await super().move()


def upgrade(cluster):
    """No old process is left when the first new one starts, so all that carries over is in NATS."""
    for service in (*cluster.ai, *cluster.gateways, *cluster.rooms):
        assert service.stop() == 0
    for service in cluster.services:
        service.use_python(TODAY.python).start(wait=False)
    cluster.wait_ready()


def replay_of(url, ticket):
    headers = {"Authorization": f"Bearer {ticket.token}"}
    reply = httpx.get(f"{url}/api/v2/rooms/{ticket.room_code}/replay", headers=headers, trust_env=False)
    return reply.raise_for_status().text


async def play_and_close(server, game):
    ticket = await server.create(game, name="Zoë", ai="medium", verified=game != "line")
    async with server.connect(ticket) as seat:
        await seat.chat("Good luck")
        await Player(seat, "medium").play()
        await seat.leave()
    return ticket


async def test_rooms_stored_in_mid_game_are_finished_and_replays_read_the_same(release, games, tmp_path):
    cluster = Cluster(ai=1, settings=RAISED_LIMITS, directory=tmp_path)
    for service in cluster.services:
        service.use_python(release.python)
    upgraded = asyncio.Event()

    async with AsyncExitStack() as stack:
        stack.enter_context(cluster)
        server = await stack.enter_async_context(Server(cluster.url))
        playing = []

        async def sit(ticket):
            player = Pausing(await stack.enter_async_context(server.connect(ticket)), upgraded)
            playing.append(asyncio.create_task(player.play()))
            return player

        async def play_until_paused(game, **options):
            ticket = await server.create(game, **options)
            players = [await sit(ticket)]
            if "ai" not in options:
                players.append(await sit(await server.join(ticket.room_code)))
            await eventually(lambda: any(player.paused for player in players))
            return ticket

        closed = await asyncio.gather(*(play_and_close(server, game) for game in games))
        live = await asyncio.gather(
            # On a larger board, `line` cannot be over before a seat's second move.
            *(play_until_paused(game, rules={"size": 6} if game == "line" else None) for game in games),
            play_until_paused("classic", ai="medium"),
            play_until_paused("classic", verified=True),
        )
        waiting = await sit(await server.quick_match("line"))
        replays = {ticket: replay_of(cluster.url, ticket) for ticket in (*closed, *live)}
        assert not any(task.done() for task in playing)

        await asyncio.to_thread(upgrade, cluster)
        upgraded.set()
        await eventually(lambda: waiting.connection.connected)
        stranger = await sit(await server.quick_match("line"))
        assert stranger.connection.room_code == waiting.connection.room_code

        tables = await asyncio.wait_for(asyncio.gather(*playing), 120)
        assert {table.round.result.reason for table in tables} <= PLAYED_OUT
        proofs = [
            shown for table in tables if table.opened.verified for shown in table.round.revealed.values()
        ]
        assert proofs and all(shown.honest for shown in proofs)
        for ticket in closed:
            assert replay_of(cluster.url, ticket) == replays[ticket]
        for ticket in live:
            assert replay_of(cluster.url, ticket).startswith(replays[ticket])
