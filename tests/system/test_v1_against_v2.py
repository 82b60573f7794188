"""`old` is the v1 seat and `new` the v2 seat."""

import pytest

from tests.wire import FLEET, SHIP_CELLS, WATER, problem

either_role = pytest.mark.parametrize("v1_seat", ["host", "guest"])
QUIT = {"v": 1, "type": "QUIT"}


def in_order(old, new):
    return (new, old) if new.seat == "host" else (old, new)


@either_role
async def test_v1_seat_wins_on_game_over_and_its_quit_is_leave(table, v1_seat):
    old, new = await table.mixed_battle(v1_seat)

    answers = await table.play(*in_order(old, new), winner=old)

    assert [answer["ship"] for answer in answers if answer["outcome"] == "SUNK"] == list(FLEET)[:-1]
    assert answers[-1] == {"outcome": "GAME_OVER", "ship": "PATROL_BOAT"}
    await new.find("FINISHED", winner=v1_seat, reason="sunk")
    await old.send("QUIT")
    assert await old.rest() == ([], 1000)
    assert await new.close_code() == 1000
    assert new.story[-3:] == ["FINISHED", "LEFT", "CLOSED"]
    await new.find("LEFT", seat=v1_seat)
    await new.find("CLOSED", reason="left")


@either_role
async def test_v2_win_sends_quit_and_closes_with_1000(table, v1_seat):
    old, new = await table.mixed_battle(v1_seat)

    answers = await table.play(*in_order(old, new), winner=new)

    assert answers[-1] == {"outcome": "SUNK", "ship": "PATROL_BOAT"}
    await new.find("FINISHED", winner=new.seat, reason="sunk")
    assert await old.rest() == ([QUIT], 1000)
    assert await new.close_code() == 1000
    assert (new.story.count("FINISHED"), new.story[-1]) == (1, "CLOSED")
    assert "RESIGNED" not in new.story


@either_role
async def test_server_numbers_the_v2_seats_shots_and_keeps_the_v1_seats_numbers(table, v1_seat):
    old, new = await table.mixed_battle(v1_seat)
    for cell in WATER[:3]:
        await new.command("CHAT", text="This uses up an id")
        await old.expect("CHAT", text="This uses up an id")
        old.seq += 100
        first, second = in_order(old, new)
        await table.shoot(first, second, cell)
        await table.shoot(second, first, cell)
    assert [frame["seq"] for frame in old.frames if frame["type"] == "SHOT"] == [1, 2, 3]
    assert [frame["seq"] for frame in old.frames if frame["type"] == "RESULT"] == [101, 202, 303]


async def test_v2_hosts_frames_are_held_until_the_v1_guests_hello(table):
    new = await table.sit(await table.create())
    await new.command("READY")
    old = await table.sit_v1(new.code, "client")
    await new.command("CHAT", text="Ahoy")
    assert await old.refusal("NONSENSE") == "VALIDATION"

    await old.send("HELLO")

    await old.expect("HELLO")
    await old.expect("READY")
    await old.expect("CHAT", text="Ahoy")


async def test_v2_guests_frames_are_held_until_the_v1_hosts_hello(table):
    old = await table.sit_v1(await table.create_v1(), "host")
    new = await table.sit(await table.join(old.code))
    await new.command("CHAT", text="Ahoy")
    await new.command("READY")
    await old.expect("HELLO")
    assert await old.refusal("NONSENSE") == "VALIDATION"

    await old.send("HELLO")

    await old.expect("CHAT", text="Ahoy")
    await old.expect("READY")


async def test_v2_guest_cannot_sit_before_the_v1_host(table):
    code = await table.create_v1()
    assert problem(await table.http.post(f"/api/v2/rooms/{code}/seats")) == (409, "no-host-yet")
    await table.sit_v1(code, "host")
    assert (await table.join(code))["seat"] == "guest"


async def test_seats_of_v2_are_taken_for_v1_too(table):
    host, _ = await table.pair()
    assert await table.participants(host.code) == 2
    for role in ("host", "client"):
        assert await (await table.open_v1(host.code, role)).rest() == ([], 4009)


async def test_rules_that_restate_classic_are_playable(table):
    new = await table.sit(await table.create(rules={"size": 10}, watchable=True, name="Ada"))
    old = await table.open_v1(new.code, "client")
    await old.send("HELLO")
    await old.expect("HELLO")
    await new.find("JOINED", seat="guest", name=None, bot=False)


async def test_early_game_over_is_resign(table):
    old, new = await table.mixed_battle("guest")
    await new.fire("A1")
    await old.expect("SHOT", seq=1, coord="A1")
    await old.send("RESULT", seq=1, outcome="GAME_OVER", ship="CARRIER")
    await new.find("RESIGNED", seat="guest")
    await new.find("FINISHED", winner="host", reason="resigned")
    assert await old.rest() == ([QUIT], 1000)


@either_role
async def test_v1_quit_in_mid_game_is_leave(table, v1_seat):
    old, new = await table.mixed_battle(v1_seat)
    await old.send("QUIT")
    assert await old.rest() == ([], 1000)
    await new.find("LEFT", seat=v1_seat)
    await new.find("FINISHED", winner=new.seat, reason="abandoned")
    await new.find("CLOSED", reason="left")


@either_role
@pytest.mark.parametrize("ending", ["RESIGN", "LEAVE"])
async def test_ending_that_v1_cannot_express_sends_quit(table, v1_seat, ending):
    old, new = await table.mixed_battle(v1_seat)
    await new.command(ending)
    assert await old.rest() == ([QUIT], 1000)
    await new.find("FINISHED", winner=v1_seat)
    await new.find("CLOSED")


async def test_v1_seat_cannot_play_on_after_its_last_cell_is_hit(table):
    old, new = await table.mixed_battle("guest")
    for seq, (cell, miss) in enumerate(zip(SHIP_CELLS, WATER, strict=False), 1):
        await new.fire(cell)
        await old.expect("SHOT", seq=seq, coord=cell)
        await old.send("RESULT", seq=seq, outcome="HIT")
        await new.result()
        if cell != SHIP_CELLS[-1]:
            await table.shoot(old, new, miss)
    await new.find("FINISHED", winner="host", reason="sunk")
    assert await old.rest() == ([QUIT], 1000)


async def test_v1_errors_stop_at_the_server(table):
    old, new = await table.mixed_battle("host")
    seen = len(new.frames)
    await old.send("ERROR", code="FATAL", detail="Out of memory")
    await old.send("CHAT", text="Only joking")
    chatted = await new.find("CHATTED", seat="host", text="Only joking")
    assert new.frames[seen:] == [chatted]


async def test_v1_seat_hears_nothing_of_a_v2_seat_that_resumes(table):
    old, new = await table.mixed_battle("host")
    new.drop()
    await old.fire("A1")
    resumed = await table.resume(new)
    await resumed.defend("A1")
    assert await old.result() == {"outcome": "HIT"}


@either_role
async def test_lost_v1_socket_ends_the_room(table, v1_seat):
    old, new = await table.mixed_battle(v1_seat)
    old.drop()
    await new.find("FINISHED", winner=new.seat, reason="abandoned")
    assert await new.close_code() == 1000
    assert new.story[-1] == "CLOSED"
