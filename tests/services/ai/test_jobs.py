import asyncio

import msgspec
import pytest
from structlog.testing import capture_logs

from devtools import RAISED_LIMITS, Cluster, eventually
from fleetfire import Ready, Server
from fleetfire.server.ai_jobs import AI_SEATS, JOB_VERSION, SeatJob
from fleetfire.server.broker import QueueSpec
from fleetfire_ai import service
from tests.lib.client.playing import SMALL, until
from tests.lib.client.proxy import Proxy
from tests.services.ai.opponent import Opponent, of_ai, play_ai, was_fair


def count(logs, event):
    return sum(entry["event"] == event for entry in logs)


async def test_stopping_hands_seats_back_without_waiting_for_the_lease(harbour):
    ai = await harbour.start_ai()
    ticket = await harbour.server.create(ai="easy")
    async with harbour.server.connect(ticket) as seat:
        await until(seat, "READIED", seat="guest")
        await ai.stop()
        jobs = await harbour.jobs.take(9, wait_seconds=0)
    assert not ai.ready
    assert [(job.key, job.delivery) for job in jobs] == [(ticket.room_code, 2)]
    assert await harbour.fleets.size() == 1


async def test_the_replica_that_inherits_a_turn_does_not_pause_for_show_again(harbour):
    ai = await harbour.start_ai(ai_move_delay_ms=60_000)
    async with harbour.server.connect(await harbour.server.create(ai="easy")) as seat:
        await until(seat, "READIED", seat="guest")
        await seat.send(Ready())
        await seat.fire("A1")
        await until(seat, "REPORTED")
        await ai.stop()
        await harbour.start_ai(ai_move_delay_ms=60_000)
        await asyncio.wait_for(until(seat, "FIRED", seat="guest"), 30)


async def test_a_full_replica_leaves_jobs_in_the_queue_until_it_has_room(harbour):
    await harbour.start_ai(ai_max_seats=1)
    server = harbour.server
    first, second = await server.create(ai="easy"), await server.create(ai="easy")
    async with server.connect(first) as one, server.connect(second) as two:
        await until(one, "READIED", seat="guest")
        await one.resign()
        await until(one, "REVEALED")
        assert of_ai("READIED", await server.replay(second)) == []
        await one.leave()
        await until(two, "READIED", seat="guest")


async def test_a_job_whose_room_is_gone_is_finished_and_its_fleet_removed(harbour):
    ai = await harbour.start_ai()
    async with harbour.server.connect(await harbour.server.create(ai="easy")) as seat:
        await until(seat, "READIED", seat="guest")
        await ai.stop()
        await seat.leave()
    await harbour.jobs.put("ZZZZZZ", msgspec.json.encode(SeatJob(JOB_VERSION, "ZZZZZZ", "easy", "token", 0)))
    await harbour.jobs.put("YYYYYY", b"not a job")
    await harbour.start_ai()
    await eventually(harbour.is_tidy)


@pytest.mark.parametrize(
    "job", [{"version": JOB_VERSION + 1}, SeatJob(JOB_VERSION, "ZZZZZZ", "clairvoyant", "token", 0)]
)
async def test_a_job_for_a_newer_release_stays_in_the_queue(harbour, job):
    await harbour.jobs.put("ZZZZZZ", msgspec.json.encode(job))
    with capture_logs() as logs:
        await harbour.start_ai()
        assert was_fair(await play_ai(harbour.server, rules=SMALL))
        await eventually(lambda: count(logs, "AI finished"))
    assert count(logs, "job left to a newer replica") >= 1
    assert await harbour.jobs.size() == 1


async def test_a_seat_that_is_delivered_again_is_played_on_undisturbed(harbour, monkeypatch):
    monkeypatch.setattr(service, "AI_SEATS", QueueSpec(AI_SEATS.name, lease_seconds=0.05))
    deliveries = []
    accept = service.Ai._accept
    monkeypatch.setattr(service.Ai, "_accept", lambda ai, job: deliveries.append(job) or accept(ai, job))
    # The gateway declares the queue as it first uses it, so the short lease has to come later.
    ticket = await harbour.server.create(ai="easy", rules=SMALL)
    async with Proxy(harbour.server.url) as proxy, harbour.server.connect(ticket) as seat:
        ai = await harbour.start_ai(proxy.url)
        table = await Opponent(seat, lambda: eventually(lambda: len(deliveries) > 2)).play()
        await ai.stop()
    assert table.round.result.reason == "sunk"
    assert proxy.connections == 1


async def test_it_rides_out_a_gateway_outage(harbour):
    async def outage():
        proxy.go_down()
        await eventually(lambda: proxy.connections > 2)
        proxy.come_back()

    async with Proxy(harbour.server.url) as proxy:
        await harbour.start_ai(proxy.url)
        assert was_fair(await play_ai(harbour.server, outage, rules=SMALL))


async def test_it_is_unready_while_the_broker_is_away_and_then_plays_on(harbour):
    ai = await harbour.start_ai()

    async def outage():
        await harbour.broker.close()
        await asyncio.sleep(0)
        assert not ai.ready
        await harbour.broker.connect()
        assert ai.ready

    assert was_fair(await play_ai(harbour.server, outage, rules=SMALL))
    assert was_fair(await play_ai(harbour.server, rules=SMALL))


async def test_it_is_unready_and_says_why_once_it_can_take_no_more_jobs(harbour, monkeypatch):
    async def fail(ai, job):
        raise ZeroDivisionError

    monkeypatch.setattr(service.Ai, "_accept", fail)
    ai = await harbour.start_ai()
    await eventually(lambda: ai.ready)
    with capture_logs() as logs:
        await harbour.server.create(ai="easy")
        await eventually(lambda: not ai.ready)
    assert [type(entry["exc_info"]) for entry in logs if entry["log_level"] == "error"] == [ZeroDivisionError]


async def test_it_resigns_rather_than_answer_from_another_fleet(harbour):
    ai = await harbour.start_ai()
    async with harbour.server.connect(await harbour.server.create(ai="easy")) as seat:
        await until(seat, "READIED", seat="guest")
        await ai.stop()
        for key in await harbour.fleets.keys():
            await harbour.fleets.purge(key)
        await harbour.start_ai()
        await seat.send(Ready())
        await seat.fire("A1")
        assert (await until(seat, "FINISHED")).reason == "resigned"
        await seat.rematch()
        await until(seat, "READIED", seat="guest")


async def test_a_frozen_replica_is_succeeded_and_on_waking_unseats_nobody(tmp_path):
    async def freeze_and_wake():
        sleeper.freeze()
        # With its socket gone it will dial again when it wakes, instead of reading that it was replaced.
        proxy.drop()
        await asyncio.to_thread(successor.start)
        await eventually(lambda: "AI took its seat" in successor.log)
        await eventually(is_back)
        sleeper.thaw()
        await eventually(lambda: "passed to another replica" in sleeper.log)

    async def is_back():
        return of_ai("BACK", await server.replay(ticket))

    with Cluster(settings=RAISED_LIMITS, directory=tmp_path) as cluster:
        async with Proxy(cluster.url) as proxy, Server(cluster.url) as server:
            sleeper, successor = cluster.add("ai", server=proxy.url), cluster.add("ai")
            await asyncio.to_thread(sleeper.start)
            ticket = await server.create(ai="hard", rules=SMALL, verified=True)
            async with server.connect(ticket) as seat:
                table = await Opponent(seat, freeze_and_wake).play()
                revealed = table.round.revealed.get("guest") or await until(seat, "REVEALED", seat="guest")
    assert (table.round.result.reason, revealed.honest) == ("sunk", True)
    assert proxy.connections == 2
    assert "passed to another replica" not in successor.log
