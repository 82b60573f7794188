"""Each test shortens one timeout, sets its scene, and only then lets the server's clock run.

Times are read from the events, and only ever as lower bounds.
"""

import pytest

from devtools import eventually
from fleetfire.clock import now
from tests.system.held_clock import HeldClock
from tests.wire import problem

SECONDS = 1
MILLIS = SECONDS * 1000
BRIEF = 0.1
QUIT = {"v": 1, "type": "QUIT"}


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr("fleetfire.clock.time", held := HeldClock())
    return held


async def outlast(table, clock):
    """Return once the idle timeout has run its full length, as shown by a new, empty room."""
    code = await table.create_v1()
    clock.run()
    await table.until_gone(code)
    clock.hold()


async def test_empty_v1_room_expires_but_waiting_hosts_stay(serve, clock):
    table = await serve(room_idle_timeout_seconds=SECONDS)
    v1_host = await table.sit_v1(await table.create_v1(), "host")
    v2_host = await table.sit(await table.create())
    await v2_host.close()

    await outlast(table, clock)

    await (await table.open_v1(v1_host.code, "client")).tell(v1_host, "HELLO")
    await table.join(v2_host.code)
    await (await table.resume(v2_host)).command("READY")


async def test_host_waits_for_a_guest_until_the_join_timeout_connected_or_not(serve, clock):
    table = await serve(join_timeout_seconds=SECONDS)
    playing, _ = await table.pair()
    absent = await table.create()
    host = await table.sit(await table.create())
    clock.run()

    assert await host.close_code() == 1000

    await host.find("FINISHED", winner=None, reason="abandoned")
    assert (await host.find("CLOSED", reason="expired"))["at"] >= host.events[0]["at"] + MILLIS
    await table.until_gone(absent["roomCode"])
    await playing.command("READY")


async def test_seat_that_stays_away_loses_and_one_that_returns_does_not(serve, clock):
    table = await serve(room_idle_timeout_seconds=SECONDS)
    returning, its_guest = await table.battle()
    returning.drop()
    await its_guest.find("AWAY")
    returned = await table.resume(returning)
    host, guest = await table.battle()
    guest.drop()
    clock.run()

    assert await host.close_code() == 1000

    away = await host.find("AWAY", seat="guest")
    assert (await host.find("FINISHED", winner="host", reason="abandoned"))["at"] >= away["at"] + MILLIS
    await host.find("CLOSED", reason="expired")
    assert await table.shoot(returned, its_guest, "A1") == {"outcome": "HIT"}


async def test_guest_who_never_connects_does_not_hold_the_room(serve, clock):
    table = await serve(room_idle_timeout_seconds=BRIEF)
    host = await table.sit(await table.create())
    await table.join(host.code)
    clock.run()
    await host.find("CLOSED", reason="expired")


async def test_v2_seat_that_stays_away_gives_its_v1_peer_4001(serve, clock):
    table = await serve(room_idle_timeout_seconds=SECONDS)
    old, new = await table.mixed_battle("guest")
    new.drop()
    clock.run()
    assert await old.rest() == ([], 4001)


async def test_lifetime_runs_from_the_last_round_and_ends_it_with_no_winner(serve, clock):
    table = await serve(room_max_lifetime_minutes=SECONDS / 60)
    host, guest = await table.battle()
    await host.command("RESIGN")
    clock.skip(MILLIS // 2)
    await host.command("REMATCH")
    await guest.command("REMATCH")
    clock.run()

    assert await host.close_code() == 1000

    started = await host.find("STARTED", round=2)
    await host.find("FINISHED", winner=None, reason="abandoned")
    assert (await host.find("CLOSED", reason="expired"))["at"] >= started["at"] + MILLIS


async def test_lifetime_of_a_clocked_game_is_lost_by_the_slower_seat(serve, clock):
    table = await serve(room_max_lifetime_minutes=SECONDS / 60)
    host, guest = await table.battle(turnSeconds=60)
    await table.shoot(host, guest, "A1")
    clock.run()
    await host.find("FINISHED", winner="host", reason="timed_out")
    await host.find("CLOSED", reason="expired")


async def test_socket_that_never_says_hello_closes_with_1013(serve):
    table = await serve(handshake_timeout_seconds=SECONDS)
    host = await table.sit(await table.create())
    silent = await table.open(host.code)
    assert await silent.rest() == ([], 1013)
    await host.command("READY")


async def test_v1_winner_who_never_says_quit_is_told_to(serve, clock):
    table = await serve(handshake_timeout_seconds=BRIEF)
    host, guest = await table.battle_v1()
    await host.tell(guest, "SHOT", seq=1, coord="A1")
    await guest.tell(host, "RESULT", seq=1, outcome="GAME_OVER", ship="CARRIER")
    clock.run()
    assert await host.rest() == await guest.rest() == ([QUIT], 1000)


async def test_connected_seat_that_never_answers_a_shot_times_out(serve, clock):
    table = await serve(read_timeout_seconds=BRIEF)
    patient, its_guest = await table.battle(readSeconds=60)
    await patient.fire("A1")
    host, guest = await table.battle()
    fired = await host.fire("A1")
    clock.run()

    finished = await guest.find("FINISHED", winner="host", reason="timed_out")

    assert finished["at"] >= fired["next"]["deadline"] == fired["at"] + BRIEF * 1000
    assert await guest.refusal("REPORT", results=[{"outcome": "HIT"}]) == "CONFLICT"
    await its_guest.defend("A1")


async def test_v1_seat_that_never_answers_a_shot_is_told_to_quit(serve, clock):
    table = await serve(read_timeout_seconds=BRIEF)
    old, new = await table.mixed_battle("guest")
    await new.fire("A1")
    clock.run()
    await new.find("FINISHED", winner="host", reason="timed_out")
    await old.expect("SHOT", seq=1, coord="A1")
    assert await old.rest() == ([QUIT], 1000)


async def test_read_timeout_holds_between_two_v1_seats_too(serve, clock):
    table = await serve(read_timeout_seconds=BRIEF)
    host, guest = await table.battle_v1()
    await host.tell(guest, "SHOT", seq=1, coord="A1")
    clock.run()
    assert await host.rest() == await guest.rest() == ([QUIT], 1000)


async def test_read_clock_pauses_while_a_seat_is_away_and_the_turn_clock_does_not(serve, clock):
    table = await serve()
    shooter, defender = await table.battle(readSeconds=SECONDS)
    defender.drop()
    await shooter.find("AWAY")
    await shooter.fire("A1")
    host, guest = await table.battle(turnSeconds=SECONDS)
    deadline = guest.events[-1]["next"]["deadline"]
    assert deadline == guest.events[-1]["at"] + MILLIS
    host.drop()
    clock.run()

    assert (await guest.find("FINISHED", winner="guest", reason="timed_out"))["at"] >= deadline

    clock.hold()
    await (await table.resume(defender)).defend("A1")


async def test_clocked_room_gives_at_least_a_minute_for_placing(table):
    for clock, allowed in ((5, 60_000), (90, 90_000)):
        _, guest = await table.pair(turnSeconds=clock)
        joined = await guest.find("JOINED", seat="guest")
        assert joined["next"]["deadline"] == joined["at"] + allowed


async def test_replay_is_kept_for_the_retention_time_and_then_reaped(serve, clock):
    table = await serve(replay_retention_minutes=SECONDS / 60, reaper_interval_seconds=BRIEF)
    live = await table.create()
    host = await table.sit(await table.create())
    await host.command("LEAVE")
    closed = await host.find("CLOSED")
    assert await table.replay(host.ticket) == host.events
    clock.run()

    async def replay_is_gone():
        return (await table.get_replay(host.ticket)).status_code == 404

    await eventually(replay_is_gone)
    assert now() >= closed["at"] + MILLIS
    assert len(await table.replay(live)) == 3


async def test_retention_of_zero_keeps_nothing(serve):
    table = await serve(replay_retention_minutes=0)
    host, guest = await table.battle()
    await host.command("LEAVE")
    await guest.find("CLOSED")
    assert problem(await table.get_replay(host.ticket)) == (404, "no-such-room")
