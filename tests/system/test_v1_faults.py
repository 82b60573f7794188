"""The v1 fault table, row by row, and the order in which its rows are checked."""

import json

import pytest

from tests.system.samples import BAD_CODES, BAD_TEXTS, NOT_FRAMES, UNUSED_CODE, padded
from tests.wire import V1Client

# So slow that no test lasts long enough to earn a message back.
NO_REFILL = 0.001

BAD_FRAMES = [
    {"type": "HELLO"},
    {"v": 1},
    *({"v": v, "type": "HELLO"} for v in ("1", 1.0, True, None, [1], "2", 2.0)),
    *({"v": 1, "type": kind} for kind in ("hello", "PING", "FIRE", "", None, 1, ["HELLO"], {}, "x" * 3000)),
    {"v": 1, "type": "HELLO", "name": "Ada"},
    {"v": 1, "type": "HELLO", "\U0001f6a2" * 300: 1},
    {"v": 1, "type": "READY", "id": 1},
    {"v": 1, "type": "QUIT", "text": "a field of another type"},
    {"v": 1, "type": "SHOT", "seq": 1},
    {"v": 1, "type": "SHOT", "coord": "A1"},
    *(
        {"v": 1, "type": "SHOT", "seq": seq, "coord": "A1"}
        for seq in (0, -1, 2**31, 10**400, "1", 1.0, True, None)
    ),
    *(
        {"v": 1, "type": "SHOT", "seq": 1, "coord": coord}
        for coord in ("a1", "K1", "A0", "A11", "A01", " A1", "A1\n", "A\u0661", "", 11, None, ["A1"])
    ),
    {"v": 1, "type": "RESULT", "seq": 1, "outcome": "miss"},
    {"v": 1, "type": "RESULT", "seq": 1, "outcome": "SUNK"},
    {"v": 1, "type": "RESULT", "seq": 1, "outcome": "GAME_OVER"},
    {"v": 1, "type": "RESULT", "seq": 1, "outcome": "SUNK", "ship": "DESTROYER"},
    {"v": 1, "type": "RESULT", "seq": 1, "outcome": "HIT", "ship": "CARRIER"},
    {"v": 1, "type": "RESULT", "seq": 1, "outcome": "MISS", "ship": "CARRIER"},
    *({"v": 1, "type": "CHAT", "text": text} for text in ("", "x" * 201, "\U0001f6a2" * 101, *BAD_TEXTS)),
    {"v": 1, "type": "ERROR"},
    {"v": 1, "type": "ERROR", "code": "OOPS"},
    {"v": 1, "type": "ERROR", "code": "FATAL", "detail": "x" * 201},
    {"v": 1, "type": "ERROR", "code": "FATAL", "detail": "\x1b[2J"},
]


async def test_connection_limit_closes_with_4029_before_anything_else_is_checked(serve):
    table = await serve(connect_permits_per_minute=1)
    code = await table.create_v1()
    assert await table.participants(code) == 0
    for target, role in (
        (code, "host"),
        (code, "client"),
        (code, "king"),
        ("0", "host"),
        (UNUSED_CODE, "host"),
    ):
        assert await (await table.open_v1(target, role)).rest() == ([], 4029)


async def test_full_gateway_closes_with_4029_as_v1_has_no_code_for_overload(serve):
    table = await serve(max_sockets=1)
    host = await table.sit_v1(await table.create_v1(), "host")
    assert await (await table.open_v1(host.code, "client")).rest() == ([], 4029)
    assert await (await table.open(host.code)).rest() == ([], 1013)


async def test_bad_code_closes_with_4400(table):
    for code in (*BAD_CODES, "", "example.org%2Fjoin%2FABC234"):
        assert await (await table.open_v1(code, "host")).rest() == ([], 4400), code


async def test_bad_role_closes_with_4400_even_if_there_is_no_such_room(table):
    code = await table.create_v1()
    for target in (code, UNUSED_CODE):
        for query in ("", "?role=", "?role=guest", "?role=%00", "?role=%FF", "?seat=host"):
            client = V1Client(await table.connect(f"/ws/rooms/{target}{query}"), target)
            assert await client.rest() == ([], 4400), query
    assert await table.participants(code) == 0


@pytest.mark.parametrize(
    "options",
    [{"rules": {"size": 8}}, {"rules": {"first": "random"}}, {"turnSeconds": 60}, {"verified": True}],
)
async def test_room_that_v1_cannot_play_closes_with_4400_even_if_the_seat_is_taken(table, options):
    code = (await table.create(**options))["roomCode"]
    assert await (await table.open_v1(code, "client")).rest() == ([], 4400)
    assert await (await table.open_v1(code, "host")).rest() == ([], 4400)
    assert (await table.look_up(code))["freeSeat"]


async def test_no_such_room_closes_with_4004(table):
    for role in ("host", "client"):
        assert await (await table.open_v1(UNUSED_CODE, role)).rest() == ([], 4004)


async def test_guest_before_host_closes_with_4004_and_may_try_again(table):
    code = await table.create_v1()
    assert await (await table.open_v1(code, "client")).rest() == ([], 4004)
    host = await table.sit_v1(code, "host")
    await (await table.open_v1(code, "client")).tell(host, "HELLO")


async def test_taken_seat_closes_with_4009_and_disturbs_nobody(table):
    host, guest = await table.battle_v1()
    for role in ("host", "client"):
        assert await (await table.open_v1(host.code, role)).rest() == ([], 4009)
    assert await table.shoot(host, guest, "A1") == {"outcome": "HIT"}


async def test_binary_frame_closes_with_1003(table):
    host, guest = await table.pair_v1()
    await host.socket.send(b'{"v":1,"type":"READY"}')
    assert await host.rest() == ([], 1003)
    assert await guest.rest() == ([], 4001)


async def test_frame_over_4096_bytes_closes_with_1009(table):
    host, guest = await table.pair_v1()
    chat = '{"v":1,"type":"CHAT","text":"\u00e9"}'
    await host.socket.send(padded(chat, 4096))
    await guest.expect("CHAT", text="\u00e9")
    await host.socket.send(padded(chat, 4097))
    assert await host.rest() == ([], 1009)
    assert await guest.rest() == ([], 4001)


async def test_size_limit_counts_all_the_fragments_of_a_frame(table):
    host, _ = await table.pair_v1()
    await host.socket.send([" " * 4000, '{"v":1,"type":"READY"}', " " * 100])
    assert await host.rest() == ([], 1009)


async def test_text_that_is_not_utf8_closes_with_1007(table):
    host, guest = await table.pair_v1()
    await host.socket.send(b'{"v":1,"type":"CHAT","text":"\xff"}', text=True)
    assert await host.rest() == ([], 1007)
    assert await guest.rest() == ([], 4001)


async def test_message_rate_drops_the_frame_and_keeps_the_socket(serve):
    table = await serve(messages_per_second=NO_REFILL, message_burst=3)
    host, guest = await table.pair_v1()
    await host.tell(guest, "CHAT", text="second")
    await host.tell(guest, "CHAT", text="third")
    assert await host.refusal("CHAT", text="fourth") == "RATE_LIMITED"
    await guest.tell(host, "CHAT", text="I have my own budget")
    await guest.send("QUIT")
    assert await guest.rest() == ([], 1000)


async def test_message_rate_counts_invalid_frames_and_comes_before_their_checks(serve):
    table = await serve(messages_per_second=NO_REFILL, message_burst=3)
    host, guest = await table.pair_v1()
    assert [await host.refusal("NONSENSE") for _ in range(3)] == ["VALIDATION", "VALIDATION", "RATE_LIMITED"]
    assert await host.refusal("HELLO", v=2) == "RATE_LIMITED"
    assert await host.refusal("SHOT", seq=1, coord="A1") == "RATE_LIMITED"
    await guest.tell(host, "CHAT", text="Still there?")


@pytest.mark.parametrize(("frame", "close"), [(b"binary", 1003), ("x" * 4097, 1009)], ids=["binary", "big"])
async def test_kind_and_size_are_checked_before_the_message_rate(serve, frame, close):
    table = await serve(messages_per_second=NO_REFILL, message_burst=1)
    host, _ = await table.pair_v1()
    assert await host.refusal("READY") == "RATE_LIMITED"
    await host.socket.send(frame)
    assert await host.rest() == ([], close)


@pytest.mark.parametrize("version", [0, 2, -1])
async def test_other_version_closes_with_1002_before_its_fields_are_checked(table, version):
    host, guest = await table.pair_v1()
    assert await host.refusal("NONSENSE", v=version, unknown=1) == "VERSION_MISMATCH"
    assert await host.rest() == ([], 1002)
    assert await guest.rest() == ([], 4001)


async def test_malformed_frames_get_validation_and_change_nothing(table):
    host, guest = await table.battle_v1()
    for text in (*NOT_FRAMES, *map(json.dumps, BAD_FRAMES)):
        for sender in (host, guest):
            await sender.socket.send(text)
            assert await sender.error() == "VALIDATION", text
    assert await table.shoot(host, guest, "A1") == {"outcome": "HIT"}


async def test_any_frame_before_an_opponent_gets_conflict_unless_it_is_malformed(table):
    host = await table.sit_v1(await table.create_v1(), "host")
    assert await host.refusal("SHOT", seq=1, coord="Z9") == "VALIDATION"
    for kind, fields in (
        ("HELLO", {}),
        ("READY", {}),
        ("CHAT", {"text": "Anyone?"}),
        ("SHOT", {"seq": 1, "coord": "A1"}),
        ("RESULT", {"seq": 1, "outcome": "MISS"}),
        ("ERROR", {"code": "FATAL"}),
        ("QUIT", {}),
    ):
        assert await host.refusal(kind, **fields) == "CONFLICT", kind
    guest = await table.open_v1(host.code, "client")
    await guest.tell(host, "HELLO")
    await host.tell(guest, "HELLO")
    await host.tell(guest, "READY")


async def test_shot_before_both_are_ready_gets_conflict(table):
    host, guest = await table.pair_v1()
    await host.tell(guest, "READY")
    assert await host.refusal("SHOT", seq=1, coord="A1") == "CONFLICT"
    await guest.tell(host, "READY")
    await host.tell(guest, "SHOT", seq=1, coord="A1")


async def test_second_ready_gets_conflict(table):
    host, guest = await table.pair_v1()
    await host.tell(guest, "READY")
    assert await host.refusal("READY") == "CONFLICT"
    await guest.tell(host, "READY")
    assert await guest.refusal("READY") == "CONFLICT"
    assert await table.shoot(host, guest, "A1") == {"outcome": "HIT"}


async def test_frame_out_of_turn_gets_conflict(table):
    host, guest = await table.battle_v1()
    assert await guest.refusal("SHOT", seq=1, coord="A1") == "CONFLICT"
    assert await guest.refusal("RESULT", seq=1, outcome="MISS") == "CONFLICT"
    assert await guest.refusal("RESULT", seq=1, outcome="GAME_OVER", ship="CARRIER") == "CONFLICT"
    await host.tell(guest, "SHOT", seq=1, coord="A1")
    assert await host.refusal("SHOT", seq=2, coord="A2") == "CONFLICT"
    assert await host.refusal("RESULT", seq=1, outcome="HIT") == "CONFLICT"
    assert await host.refusal("RESULT", seq=1, outcome="GAME_OVER", ship="CARRIER") == "CONFLICT"
    assert await guest.refusal("SHOT", seq=1, coord="A1") == "CONFLICT"
    await guest.tell(host, "RESULT", seq=1, outcome="HIT")
    assert await guest.refusal("RESULT", seq=1, outcome="HIT") == "CONFLICT"
    assert await host.refusal("SHOT", seq=2, coord="A2") == "CONFLICT"
    await guest.tell(host, "SHOT", seq=1, coord="A1")


async def test_used_cell_gets_conflict_and_costs_neither_the_turn_nor_the_seq(table):
    host, guest = await table.battle_v1()
    await table.shoot(host, guest, "A1")
    await table.shoot(guest, host, "A1")
    assert await host.refusal("SHOT", seq=9, coord="A1") == "CONFLICT"
    await host.tell(guest, "SHOT", seq=2, coord="A2")


async def test_wrong_seq_gets_conflict(table):
    host, guest = await table.battle_v1()
    await host.tell(guest, "SHOT", seq=5, coord="A1")
    for seq in (4, 6):
        assert await guest.refusal("RESULT", seq=seq, outcome="HIT") == "CONFLICT"
        assert await guest.refusal("RESULT", seq=seq, outcome="GAME_OVER", ship="CARRIER") == "CONFLICT"
    await guest.tell(host, "RESULT", seq=5, outcome="HIT")
    await table.shoot(guest, host, "A1")
    for seq in (4, 5):
        assert await host.refusal("SHOT", seq=seq, coord="A2") == "CONFLICT"
    await host.tell(guest, "SHOT", seq=6, coord="A2")


async def test_peer_that_closes_without_quit_gives_4001_and_the_room_is_gone(table):
    host, guest = await table.battle_v1()
    await host.close()
    assert await guest.rest() == ([], 4001)
    assert (await table.http.get(f"/api/rooms/{host.code}")).status_code == 404
    assert await (await table.open_v1(host.code, "host")).rest() == ([], 4004)


async def test_peer_whose_network_fails_gives_4001(table):
    host, guest = await table.battle_v1()
    guest.drop()
    assert await host.rest() == ([], 4001)


async def test_room_ends_with_the_socket_of_a_host_who_is_alone(table):
    host = await table.sit_v1(await table.create_v1(), "host")
    await host.close()
    await table.until_gone(host.code)


async def test_shutdown_closes_with_1001(serve, servers):
    table = await serve()
    host, guest = await table.battle_v1()
    await servers.aclose()
    assert await host.rest() == await guest.rest() == ([], 1001)


async def test_expired_room_closes_with_1001(serve):
    table = await serve(room_max_lifetime_minutes=1 / 60)
    host, guest = await table.battle_v1()
    assert await host.rest() == await guest.rest() == ([], 1001)
    await table.until_gone(host.code)
