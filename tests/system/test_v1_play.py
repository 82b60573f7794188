"""Two v1 seats, each on a gateway of its own."""

import json
import re

import pytest

from tests.wire import FLEET


async def test_new_room_has_a_code_a_location_and_two_free_seats(table):
    response = await table.http.post("/api/rooms")
    code = response.json()["roomCode"]
    assert re.fullmatch("[A-HJ-NP-Z2-9]{6}", code)
    assert (response.status_code, response.json()) == (201, {"roomCode": code})
    assert response.headers["location"] == f"/api/rooms/{code}"
    assert (await table.guest_http.get(response.headers["location"])).json() == {"participants": 0}


async def test_look_up_counts_the_seats_taken(table):
    code = await table.create_v1()
    for role, taken in (("host", 1), ("client", 2)):
        await table.sit_v1(code, role)
        assert (await table.http.get(f"/api/rooms/{code}")).json() == {"participants": taken}


async def test_code_is_trimmed_and_upper_cased(table):
    typed = f"%20{(await table.create_v1()).lower()}%20"
    host = await table.sit_v1(typed, "host")
    guest = await table.open_v1(typed, "client")
    await guest.tell(host, "HELLO")


@pytest.mark.parametrize("host_wins", [True, False])
async def test_whole_game_ends_with_the_winners_quit(table, host_wins):
    host, guest = await table.battle_v1()
    winner, loser = (host, guest) if host_wins else (guest, host)

    answers = await table.play(host, guest, winner=winner)

    assert [answer["ship"] for answer in answers if "ship" in answer] == list(FLEET)
    assert answers[-1] == {"outcome": "GAME_OVER", "ship": "PATROL_BOAT"}
    await winner.tell(loser, "CHAT", text="Good game")
    await loser.tell(winner, "CHAT", text="Well played")
    await winner.tell(loser, "QUIT")
    assert await loser.rest() == ([], 1000)
    assert await winner.rest() == ([], 1000)
    await table.until_gone(host.code)


async def test_server_says_nothing_of_its_own(table):
    host = await table.sit_v1(await table.create_v1(), "host")
    guest = await table.sit_v1(host.code, "client")
    await guest.tell(host, "CHAT", text="first")
    await host.tell(guest, "CHAT", text="second")
    await guest.tell(host, "HELLO")


async def test_guest_may_be_ready_first(table):
    host, guest = await table.pair_v1()
    await guest.tell(host, "READY")
    await host.tell(guest, "READY")
    assert await table.shoot(host, guest, "A1") == {"outcome": "HIT"}


async def test_chat_may_come_at_any_time(table):
    host, guest = await table.pair_v1()
    await host.tell(guest, "CHAT", text="placing")
    await host.tell(guest, "READY")
    await guest.tell(host, "READY")
    await guest.tell(host, "CHAT", text="out of turn")
    await host.tell(guest, "SHOT", seq=1, coord="J10")
    await guest.tell(host, "CHAT", text="with a shot pending")
    await guest.tell(host, "RESULT", seq=1, outcome="MISS")


async def test_text_arrives_as_it_was_written(table):
    host, guest = await table.pair_v1()
    family = "\U0001f468\u200d\U0001f469\u200d\U0001f467"
    for text in (" ", " padded ", "x" * 200, "\U0001f6a2" * 100, family, "a\u200cb\u2028", '<b>"\\', "*.>"):
        await host.tell(guest, "CHAT", text=text)


async def test_error_frames_reach_the_peer_and_end_nothing(table):
    host, guest = await table.battle_v1()
    for code in ("VALIDATION", "CONFLICT", "VERSION_MISMATCH", "RATE_LIMITED", "FATAL"):
        await host.tell(guest, "ERROR", code=code)
        await guest.tell(host, "ERROR", code=code, detail="x" * 200)
    assert await table.shoot(host, guest, "J10") == {"outcome": "MISS"}


async def test_senders_own_numbers_reach_the_peer(table):
    host, guest = await table.battle_v1()
    for shooter, defender, seq, cell in ((host, guest, 7, "A1"), (guest, host, 3, "A1")):
        await shooter.tell(defender, "SHOT", seq=seq, coord=cell)
        await defender.tell(shooter, "RESULT", seq=seq, outcome="HIT")
    await host.tell(guest, "SHOT", seq=2**31 - 1, coord="J10")


async def test_early_game_over_concedes_and_reaches_the_peer(table):
    host, guest = await table.battle_v1()
    await host.tell(guest, "SHOT", seq=1, coord="A1")
    await guest.tell(host, "RESULT", seq=1, outcome="GAME_OVER", ship="CRUISER")
    assert await guest.refusal("SHOT", seq=1, coord="A1") == "CONFLICT"
    await host.tell(guest, "QUIT")
    assert await guest.rest() == await host.rest() == ([], 1000)


async def test_only_game_over_ends_the_game(table):
    host, guest = await table.battle_v1()
    cells = [f"{row}{column}" for row in "ABCDEFGHI" for column in range(1, 11)]
    # More sinkings than there are ships one way, and more misses than there is water the other.
    for seq, cell in enumerate(cells[:85], 1):
        await host.tell(guest, "SHOT", seq=seq, coord=cell)
        await guest.tell(host, "RESULT", seq=seq, outcome="SUNK", ship="CARRIER")
        await guest.tell(host, "SHOT", seq=seq, coord=cell)
        await host.tell(guest, "RESULT", seq=seq, outcome="MISS")


async def test_quit_in_mid_game_reaches_the_peer_and_closes_both(table):
    host, guest = await table.battle_v1()
    await guest.tell(host, "QUIT")
    assert await guest.rest() == await host.rest() == ([], 1000)


async def test_quit_reaches_the_peer_though_its_sender_closes_at_once(table):
    host, guest = await table.battle_v1()
    await host.send("CHAT", text="Bye")
    await host.send("QUIT")
    await host.close()
    await guest.expect("CHAT", text="Bye")
    await guest.expect("QUIT")
    assert await guest.rest() == ([], 1000)


async def test_frames_sent_without_waiting_keep_their_order(table):
    host, guest = await table.pair_v1()
    for number in range(15):
        await host.send("CHAT", text=str(number))
    for number in range(15):
        await guest.expect("CHAT", text=str(number))


async def test_peer_gets_a_fresh_serialisation(table):
    host = await table.sit_v1(await table.create_v1(), "host")
    guest = await table.sit_v1(host.code, "client")
    for sender, peer, fields in (
        (guest, host, {"type": "HELLO"}),
        (host, guest, {"type": "HELLO"}),
        (host, guest, {"type": "READY"}),
        (guest, host, {"type": "READY"}),
        (host, guest, {"type": "CHAT", "text": "Ahoy"}),
        (host, guest, {"type": "ERROR", "code": "CONFLICT", "detail": None}),
        (host, guest, {"type": "SHOT", "seq": 1, "coord": "A1"}),
        (guest, host, {"type": "RESULT", "seq": 1, "outcome": "HIT", "ship": None}),
        (guest, host, {"type": "SHOT", "seq": 1, "coord": "A1"}),
        (host, guest, {"type": "RESULT", "seq": 1, "outcome": "GAME_OVER", "ship": "CARRIER"}),
        (guest, host, {"type": "QUIT"}),
    ):
        await sender.socket.send(json.dumps({**fields, "v": 1}, indent="\t").replace("A", "\\u0041"))
        assert await peer.receive() == {"v": 1, **{k: v for k, v in fields.items() if v is not None}}
        assert not re.search(r"\s|\\u0041", peer.texts[-1])
