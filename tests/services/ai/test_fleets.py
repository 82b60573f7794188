import asyncio

import pytest

from fleetfire.client.secret import seal, unpredictable_fleet
from fleetfire.games.naval.presets import CLASSIC
from fleetfire.server.broker.embedded import EmbeddedBroker
from fleetfire_ai.fleets import AI_FLEETS, Fleets, NewerFleet


def fresh():
    return seal(CLASSIC, unpredictable_fleet(CLASSIC))


async def test_replicas_that_race_to_place_agree_on_one_fleet():
    broker = EmbeddedBroker()
    kept = await asyncio.gather(*(Fleets(broker).keep("room", 1, fresh()) for _ in range(5)))
    assert kept == [await Fleets(broker).recall("room", 1)] * 5


async def test_a_late_replica_cannot_put_an_old_round_back():
    fleets = Fleets(EmbeddedBroker())
    await fleets.keep("room", 1, fresh())
    assert await fleets.recall("room", 2) is None
    second = await fleets.keep("room", 2, fresh())
    await fleets.keep("room", 1, fresh())
    assert await fleets.recall("room", 2) == second


async def test_keeping_waits_for_the_broker():
    broker, secret = EmbeddedBroker(), fresh()
    await broker.close()
    keeping = asyncio.create_task(Fleets(broker).keep("room", 1, secret))
    for _ in range(10):
        await asyncio.sleep(0)
    assert not keeping.done()
    await broker.connect()
    assert await keeping == secret == await Fleets(broker).recall("room", 1)


async def test_a_fleet_of_format_1_opens_and_a_newer_one_is_declined():
    broker = EmbeddedBroker()
    secret = b'{"salt":"0123456789abcdef0123456789abcdef","fleet":[{"ship":"BOAT","cells":["A1","A2"]}]}'
    await broker.stream(AI_FLEETS).append("old", b'{"version":1,"round":3,"secret":' + secret + b"}")
    await broker.stream(AI_FLEETS).append("new", b'{"version":2,"round":3,"secret":null}')
    assert (await Fleets(broker).recall("old", 3)).fleet[0].cells == ["A1", "A2"]
    with pytest.raises(NewerFleet):
        await Fleets(broker).recall("new", 3)
