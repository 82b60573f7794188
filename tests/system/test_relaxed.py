"""Relaxed rooms on real services: they sleep, wake, and outlast a restart."""

import pytest

from devtools import RAISED_LIMITS, Cluster, eventually
from fleetfire import Player, Server
from tests.wire import problem

TINY = {"size": 5, "fleet": [{"ship": "BOAT", "shape": ["**"]}]}


class Gone(Exception):
    pass


class Visitor(Player):
    """Makes one move on each visit."""

    def __init__(self, connection, secrets):
        super().__init__(connection, "medium")
        self.secrets, self.has_moved = secrets, False

    async def keep(self, round_number, secret):
        return self.secrets.setdefault(round_number, secret)

    async def recall(self, round_number):
        return self.secrets.get(round_number)

    async def move(self):
        if self.has_moved:
            raise Gone
        self.has_moved = True
        return await super().move()


def entries(cluster, name):
    stream = cluster.nats.streams().get(f"fleetfire-{name}")
    return stream and stream["state"]["messages"]


async def test_ai_leaves_a_sleeping_room_and_comes_back_with_the_same_fleet_after_a_restart(tmp_path):
    with Cluster(ai=1, settings=RAISED_LIMITS | {"AI_MOVE_DELAY_MS": 0}, directory=tmp_path) as cluster:

        def is_asleep():
            held = cluster.ai[0].metric("fleetfire_ai_seats"), entries(cluster, "stream-awake")
            return held == (0, 0) and entries(cluster, "queue-ai_seats") == 0

        async with Server(cluster.url) as server:
            ticket, secrets = await server.create(rules=TINY, ai="easy", pace="relaxed", verified=True), {}
            await eventually(lambda: entries(cluster, "stream-ai_fleets") == 1)
            await eventually(is_asleep)
            async with server.connect(ticket) as seat:
                with pytest.raises(Gone):
                    await Visitor(seat, secrets).play()
            await eventually(is_asleep)
            for service in cluster.services:
                service.kill()
                service.start(wait=False)
            cluster.wait_ready()

            async with server.connect(ticket) as seat:
                player = Visitor(seat, secrets)
                player.move = super(Visitor, player).move
                table = await player.play()
                assert table.round.result.reason == "sunk"
                while "guest" not in table.round.revealed:
                    table.apply(await anext(seat))
                assert table.round.revealed["guest"].honest
            await eventually(is_asleep)
            async with server.connect(ticket) as seat:
                await seat.leave()
            await eventually(
                lambda: entries(cluster, "stream-ai_fleets") == entries(cluster, "stream-relaxed") == 0
            )


async def test_sleeping_rooms_hold_no_place_and_waking_is_never_refused(serve):
    table = await serve(max_rooms=1)

    async def open_one(**options):
        answer = await table.http.post("/api/v2/rooms", json=options)
        return answer.status_code == 201 and answer.json()

    tickets = [await eventually(lambda: open_one(pace="relaxed")) for _ in range(3)]
    live = await table.sit(await eventually(open_one))
    awake = [await table.sit(ticket) for ticket in tickets]
    await live.command("LEAVE")
    await live.find("CLOSED")

    async def is_full():
        if ticket := await open_one():
            await (await table.sit(ticket)).command("LEAVE")
        return not ticket

    await eventually(is_full)
    for client in awake:
        client.drop()
    await eventually(open_one)


@pytest.mark.parametrize(
    ("bound", "refusal"),
    [("max_relaxed_rooms", (409, "room-cap")), ("max_relaxed_rooms_per_address", (429, "rate-limited"))],
)
async def test_past_a_bound_on_relaxed_rooms_a_live_one_still_opens(serve, bound, refusal):
    table = await serve(**{bound: 1}, unlimited_networks="")
    first = await table.create(pace="relaxed")
    assert problem(await table.http.post("/api/v2/rooms", json={"pace": "relaxed"})) == refusal
    await table.create()
    host = await table.sit(first)
    await host.command("LEAVE")
    await host.find("CLOSED")
    await table.create(pace="relaxed")


async def test_relaxed_room_takes_no_clock(serve):
    answer = await (await serve()).http.post("/api/v2/rooms", json={"pace": "relaxed", "turnSeconds": 30})
    assert problem(answer) == (400, "bad-request")
    assert "no clock" in answer.json()["detail"]


async def test_deadline_fires_in_a_room_that_sleeps_and_a_seats_token_shows_how_it_ended(serve):
    table = await serve(relaxed_wait_hours=3 / 3600)
    host, guest = await table.battle(pace="relaxed")
    host.drop()
    guest.drop()
    assert "next" not in await table.look_up(host.code)

    async def look():
        headers = {"Authorization": f"Bearer {guest.ticket['token']}"}
        return (await table.http.get(f"/api/v2/rooms/{host.code}", headers=headers)).json()

    assert (await look())["next"] == guest.events[-1]["next"]
    await table.until_gone(host.code)
    finished = next(event for event in await table.replay(host.ticket) if event["type"] == "FINISHED")
    assert (finished["winner"], finished["reason"]) == ("guest", "timed_out")
