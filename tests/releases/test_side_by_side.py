"""A rolling upgrade: a release's services and today's share one NATS."""

import asyncio
import secrets

import pytest

from devtools import RAISED_LIMITS, Cluster, Fleetfire, wait_until
from devtools.releases import TODAY
from fleetfire import Server
from tests.releases.endings import assert_plays_every_game

pytestmark = [pytest.mark.releases, pytest.mark.timeout(600)]

COMMITS = "fleetfire_commit_duration_seconds_count"
AI_MOVES = "fleetfire_ai_thinking_duration_seconds_count"


def test_old_and_new_services_play_together_in_every_pairing(release, tmp_path):
    cluster = Cluster(gateways=2, rooms=1, settings=RAISED_LIMITS, directory=tmp_path)
    old_gateway, new_gateway = cluster.gateways
    old_gateway.use_python(release.python)
    old_rooms = cluster.rooms[0].use_python(release.python)
    new_ai = cluster.add("ai", server=old_gateway.url)

    def play(*rooms):
        """Each gateway opens rooms and holds seats, and each game between two seats spans both."""
        wait_until(lambda: all(g.metric("fleetfire_rooms_replicas") == len(rooms) for g in cluster.gateways))
        assert_plays_every_game(release, new_gateway.url, old_gateway.url, ["classic", "line"])
        assert_plays_every_game(TODAY, old_gateway.url, new_gateway.url, ["line"])

    with cluster:
        # With one replica of rooms, both gateways can only have used that one. So it is with the AI.
        play(old_rooms)

        new_rooms = cluster.add("rooms").start()
        old_ai = cluster.add("ai", server=new_gateway.url).use_python(release.python).start()
        counters = [(old_rooms, COMMITS), (new_rooms, COMMITS), (old_ai, AI_MOVES), (new_ai, AI_MOVES)]
        idle = {counter: Fleetfire.metric(*counter) for counter in counters}
        # Chance decides which replica gets a room, so play until each has had one.
        for _ in range(10):
            play(old_rooms, new_rooms)
            idle = {
                counter: before for counter, before in idle.items() if Fleetfire.metric(*counter) == before
            }
            if not idle:
                break
        assert [service.name for service, _ in idle] == []

        assert old_rooms.stop() == new_ai.stop() == 0
        play(new_rooms)


async def test_strangers_meet_across_releases(release, tmp_path):
    cluster = Cluster(gateways=2, rooms=1, settings=RAISED_LIMITS, directory=tmp_path)
    cluster.gateways[0].use_python(release.python)
    cluster.rooms[0].use_python(release.python)

    async def meet(here, there):
        key = secrets.token_urlsafe()
        host = await here.quick_match(client="first", bot=True, key=key)
        guest = await there.quick_match(client="second")
        assert (host.seat, guest.seat, guest.room_code) == ("host", "guest", host.room_code)
        return key, host

    with cluster:
        async with Server(cluster.urls[0]) as old, Server(cluster.urls[1]) as new:
            await meet(old, new)
            key, host = await meet(new, old)
            assert await new.quick_match(key=key) == host

            new_rooms = await asyncio.to_thread(cluster.add("rooms").start)
            wait_until(lambda: all(g.metric("fleetfire_rooms_replicas") == 2 for g in cluster.gateways))
            assert await new.quick_match(key=key) == host
            await meet(old, new)
            await meet(new, old)

            # A rollback, with nobody waiting: the queue is one that the release can go on from.
            assert await asyncio.to_thread(new_rooms.stop) == 0
            await meet(new, old)
