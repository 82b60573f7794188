"""What clients are told when the fault is the server's."""

import asyncio

from devtools import eventually
from fleetfire.games.naval.referee import NavalReferee
from tests.wire import problem


async def test_without_a_broker_http_answers_503_and_sockets_close_until_it_is_back(nats_node, serve):
    table = await serve(nats=nats_node.url)
    ticket = await table.create()
    room = f"/api/v2/rooms/{ticket['roomCode']}"
    await asyncio.to_thread(nats_node.stop)

    v1, v2 = await table.open_v1(ticket["roomCode"], "client"), await table.open(ticket["roomCode"])
    await v2.offer("HELLO", token=ticket["token"])
    for response in await asyncio.gather(
        table.http.post("/api/rooms"),
        table.http.post("/api/v2/rooms"),
        table.http.post(f"{room}/seats"),
        table.http.get(room),
        table.get_replay(ticket),
    ):
        assert problem(response) == (503, "unavailable")
        assert response.headers["Cache-Control"] == "no-store"
    assert await v2.rest() == ([], 1013)
    assert await v1.rest() == ([], 1011)

    await asyncio.to_thread(nats_node.start)

    async def room_answers():
        return (await table.http.get(room)).status_code == 200

    await eventually(room_answers)
    await (await table.sit(ticket)).command("READY")


async def test_internal_error_closes_with_1011_and_a_v2_game_goes_on(serve, logged_errors, monkeypatch):
    def fail(*_):
        raise RuntimeError("planted by the test")

    table = await serve()
    v1_host, _ = await table.battle_v1()
    host, guest = await table.battle()

    with monkeypatch.context() as patch:
        patch.setattr(NavalReferee, "play", fail)
        await v1_host.fire("A1")
        await host.send("FIRE", id=2, cells=["A1"])
        assert await v1_host.rest() == ([], 1011)
        assert await host.close_code() == 1011

    assert len(logged_errors) == 2
    logged_errors.clear()
    assert await table.shoot(await table.resume(host), guest, "A1") == {"outcome": "HIT"}
