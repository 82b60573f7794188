import asyncio
import time

import pytest

from devtools import RAISED_LIMITS, Cluster, eventually
from fleetfire import Refused, Server
from fleetfire_cli.load import engine
from fleetfire_cli.load.display import Progress
from fleetfire_cli.load.engine import Load
from fleetfire_cli.load.plan import Plan


def load_on(*urls, on_begin=lambda _: None, **plan):
    return Load(
        Plan(servers=urls, **{"interval": 0, "warm_up": 0, "duration": 120} | plan), on_begin=on_begin
    )


async def play_until(load, condition):
    running = asyncio.create_task(load.run())
    try:
        await eventually(lambda: running.done() or (load.phase == "measuring" and condition(load.tally)))
    finally:
        load.stop()
        report = await running
    return report


async def test_games_are_played_out_and_rematched_and_the_room_is_left(serve):
    url = await serve(max_rooms=1)
    load = load_on(url, rooms=1, lockstep=True)
    report = await play_until(load, lambda tally: tally.shots > 205)
    assert report.is_clean
    assert report.games == report.shots // 199 >= 1
    async with Server(url) as server:
        await eventually(server.create, ignoring=Refused)


async def test_a_share_of_the_rooms_plays_the_ai(serve):
    load = load_on(await serve(), rooms=4, ai_share=0.25, ai_level="hard")
    report = await play_until(load, lambda tally: tally.ai_turns.percentiles())
    assert report.is_clean
    assert (report.rooms, report.ai_rooms, report.sockets) == (4, 1, 7)
    assert report.ai_turn_ms.count > 0


async def test_a_stall_counts_against_every_shot_that_it_held_up(serve):
    def stall_soon(_):
        asyncio.get_running_loop().call_soon(time.sleep, 0.5)

    report = await load_on(await serve(), rooms=1, interval=0.02, duration=0.5, on_begin=stall_soon).run()
    assert report.latency_ms.count == pytest.approx(report.seconds / 0.02, abs=1.1)
    assert report.latency_ms.p50 >= 200


@pytest.mark.parametrize(
    ("setting", "value", "kind"),
    [
        ("max_rooms", 2, "room-cap"),
        ("max_rooms_per_address", 2, "rooms-per-address"),
        ("create_room_permits_per_minute", 2, "creates-per-minute"),
        ("connect_permits_per_minute", 2, "connects-per-minute"),
        ("max_sockets", 4, "gateway-full"),
    ],
)
async def test_a_limit_is_named_and_the_rooms_within_it_play_on(serve, monkeypatch, setting, value, kind):
    monkeypatch.setattr(engine, "_OPENING_AT_ONCE", 1)
    load = load_on(await serve(**{setting: value}), rooms=5)
    report = await play_until(load, lambda tally: tally.from_due.percentiles())
    assert list(report.errors) == [kind]
    assert (report.rooms, report.rooms_not_left) == (2, 0)
    assert report.advice[0] == "Only 2 of 5 rooms were measured."
    assert f"FLEETFIRE_{setting.upper()}" in report.advice[1].replace(",", " ").replace(".", " ").split()


async def test_a_full_store_is_not_taken_for_the_room_cap(serve, monkeypatch):
    monkeypatch.setattr(engine, "_OPENING_AT_ONCE", 1)
    report = await load_on(await serve(store_max_mb=1), rooms=9, duration=0.1, lockstep=True).run()
    assert list(report.errors) == ["store-full"]
    assert "FLEETFIRE_STORE_MAX_MB" in report.advice[1]


async def test_a_seat_past_its_message_budget_waits_and_goes_on(serve):
    load = load_on(await serve(messages_per_second=20, message_burst=3), rooms=1)
    report = await play_until(load, lambda tally: tally.errors["command-rate-limited"] and tally.shots > 8)
    assert list(report.errors) == ["command-rate-limited"]
    assert "FLEETFIRE_MESSAGES_PER_SECOND" in report.advice[0]


async def test_seats_resume_elsewhere_and_a_frozen_server_owes_its_shots(tmp_path, monkeypatch):
    with Cluster(gateways=2, settings=RAISED_LIMITS, directory=tmp_path) as cluster:
        load = load_on(*cluster.urls, rooms=3, on_begin=lambda _: cluster.gateways[0].kill())
        report = await play_until(load, lambda tally: tally.shots > 60 and tally.sockets == 6)
        assert (report.reconnects, report.rooms_not_left) == (3, 0)
        assert report.errors["close-1006"] == 3
        assert not {"event-out-of-order", "game-cut-short", "room-lost"} & set(report.errors)

        monkeypatch.setattr(engine, "_LAST_RESULTS_SECONDS", 0.1)
        monkeypatch.setattr(engine, "_LEAVING_SECONDS", 0.1)
        gateway = cluster.gateways[1]
        plan = {"rooms": 1, "interval": 0.02, "duration": 0.2, "lockstep": True}
        report = await load_on(gateway.url, on_begin=lambda _: gateway.freeze(), **plan).run()
        assert report.errors == {"shot-unanswered": report.latency_ms.count}
        assert report.latency_ms.count == pytest.approx(report.seconds / 0.02, abs=1.1)
        assert report.rooms_not_left == 1


async def test_progress_shows_a_stall_while_it_lasts(tmp_path, capsys):
    def shows(word):
        return lambda: word in capsys.readouterr().err

    with Cluster(settings=RAISED_LIMITS, directory=tmp_path) as cluster:
        load = load_on(cluster.url, rooms=2, interval=0.5)
        load.on_second = Progress().show
        running = asyncio.create_task(load.run())
        await eventually(shows("p99"))
        cluster.gateways[0].freeze()
        await eventually(shows("STALLED"))
        cluster.gateways[0].thaw()
        await eventually(shows("p99"))
        load.stop()
        await running
