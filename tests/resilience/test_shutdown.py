"""SIGTERM to each kind of process, in the middle of a game."""

import asyncio

from devtools import eventually
from tests.resilience.scenes import replica_serving


async def test_stopped_gateway_sends_its_players_on_and_starts_their_clocks_again(deployment, table):
    v1_host, v1_guest = await table.battle_v1()
    host, guest = await table.battle(turnSeconds=600)
    first_deadline = guest.events[-1]["next"]["deadline"]
    silent = await table.open(host.code)

    assert await asyncio.to_thread(deployment.gateways[0].stop) == 0

    assert (await host.close_code(), await silent.close_code()) == (1012, 1012)
    assert (await v1_host.close_code(), await v1_guest.close_code()) == (1001, 4001)
    away = await guest.find("AWAY", seat="host")
    assert away["next"]["deadline"] == away["at"] + 600_000 > first_deadline
    await table.play(await table.resume(host, gateway=1), guest, winner=guest)


async def test_stopped_rooms_replica_finishes_the_move_that_it_holds(deployment, table):
    host, guest = await table.battle()
    holder = replica_serving(deployment, host.code)
    [other] = [replica for replica in deployment.rooms if replica is not holder]
    other.freeze()
    holder.freeze()
    await host.send("FIRE", id=2, cells=["A1"])
    # The gateway reads in order, so by the PONG it has taken the shot.
    await host.send("PING")
    await host.find("PONG")

    assert await asyncio.to_thread(holder.stop) == 0

    await guest.find("FIRED", id=2)
    other.thaw()
    await guest.command("REPORT", results=[{"outcome": "HIT"}])
    assert await host.result() == {"outcome": "HIT"}
    assert [event["type"] for event in await table.replay(host.ticket)].count("FIRED") == 1


async def test_stopped_ai_hands_its_seat_back_and_the_next_one_plays_on(deployment, table):
    [ai] = deployment.ai
    host = await table.sit(await table.create(ai="easy"))
    await host.find("READIED", seat="guest")
    await host.command("READY")

    assert await asyncio.to_thread(ai.stop) == 0

    assert "seats handed back" in ai.log
    await host.find("AWAY", seat="guest")
    await host.fire("A1")
    await asyncio.to_thread(ai.start)
    await host.result()
    await host.find("FIRED", seat="guest")
    await host.command("LEAVE")


async def test_sockets_stay_open_while_every_rooms_replica_is_replaced(deployment, table):
    v1_host, v1_guest = await table.battle_v1()
    host, guest = await table.battle()
    for replica in deployment.rooms:
        replica.terminate()
    assert [await asyncio.to_thread(replica.stop) for replica in deployment.rooms] == [0, 0]
    await eventually(lambda: not any(gateway.ready for gateway in deployment.gateways))
    await v1_host.fire("A1")
    await host.send("FIRE", id=2, cells=["A1"])

    await asyncio.to_thread(deployment.rooms[0].start)

    await v1_guest.defend("A1")
    await guest.defend("A1")
    assert await v1_host.result() == await host.result() == {"outcome": "HIT"}
    assert "AWAY" not in host.story
