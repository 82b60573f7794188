"""Whole games."""

import json
from urllib.parse import parse_qs, urlsplit

from devtools import wait_until
from fleetfire import Server, Ticket
from tests.services.bridges.xl.peers import PostInstance, http


def assert_agreed(bridge, game_id, peer):
    ending = bridge.ending(game_id)
    assert ending["reason"].endswith("is sunk.")
    assert ending["game"] == {"won": wait_until(lambda: peer.won)}
    assert peer.breaches == []
    assert {reply.status_code for _, reply in peer.answers} == {200}
    assert set(bridge.cells(game_id, "X", "opponent")) == peer.struck & set().union(*peer.ships)
    assert ending["aliveShips"] == 5 - peer.kills


def test_ai_plays_every_rule_set_at_once(robot, new_peer):
    peers = {rules: new_peer() for rules in ("standard", "7-shot", "super-charge", "desperation")}
    games = {rules: robot.challenge(peer, rules=rules) for rules, peer in peers.items()}

    for rules, peer in peers.items():
        assert_agreed(robot, games[rules], peer)
        assert peer.rules == rules
        assert all(fired == allowed for fired, allowed in peer.salvo_sizes)


def test_ai_accepts_a_challenge_from_a_peer_that_only_posts(robot, new_peer, cluster):
    peer = new_peer(PostInstance)
    reply = peer.challenge(robot)
    game = reply.json()

    assert reply.status_code == 201
    assert set(game) == {"user_id", "full_name", "game_id", "starting", "rules"}
    assert_agreed(robot, game["game_id"], peer)
    assert [method for method, _, _ in peer.calls].count("PUT") == 1
    for salvo, answer in peer.answers:
        assert tuple(answer.json()["salvo"]) == salvo
        assert set(answer.json()["salvo"].values()) <= {"hit", "kill", "miss"}

    code = robot.listed(game["game_id"])["link"].rpartition("/")[2]
    replay = wait_until(
        lambda: "CLOSED" in (text := http.get(f"{cluster.url}/api/v2/rooms/{code}/replay").text) and text
    )
    assert [event["reason"] for event in map(json.loads, replay.splitlines()) if "reason" in event] == [
        "sunk",
        "left",
    ]


def test_salvo_that_overtakes_the_acceptance_is_held_and_autopilot_finishes(alice, new_peer):
    peer = new_peer(PostInstance, starts=True)
    game_id = alice.challenge(peer, rules="3-shot")

    wait_until(lambda: alice.look(game_id)["game"] == {"player_turn": "alice"})
    assert alice.listed(game_id)["rules"] == "standard"
    assert alice.user("POST", f"game/{game_id}/auto").status_code == 200
    assert_agreed(alice, game_id, peer)


def test_person_wins_by_hand_and_has_a_rematch(alice, new_peer):
    peer = new_peer()
    game_id = alice.challenge(peer, rules="10-shot")
    targets = [cell for ship in peer.ships for cell in sorted(ship)]
    assert alice.user("POST", f"game/{game_id}/rematch").status_code == 400

    for start in range(0, len(targets), 10):
        wait_until(lambda: alice.look(game_id)["game"] == {"player_turn": "alice"})
        last = alice.fire(game_id, *targets[start : start + 10])

    assert last.json() == {"salvo": {targets[-1]: "kill"}, "game": {"won": "alice"}}
    assert_agreed(alice, game_id, peer)
    for late in (peer.fire("0x0"), alice.fire(game_id, "0x0")):
        assert (late.status_code, late.json()) == (404, {"salvo": {"0x0": "miss"}, "game": {"won": "alice"}})

    again = alice.user("POST", f"game/{game_id}/rematch").json()
    assert (again["game_id"], again["rules"]) == (peer.game_id, "10-shot")
    assert again["game_id"] != game_id
    assert alice.fire(again["game_id"], "2x0").json()["salvo"] == {"2x0": "hit"}


def test_peer_wins(alice, new_peer):
    peer = new_peer(starts=True, fires=False)
    game_id = alice.challenge(peer, rules="10-shot")
    targets = alice.cells(game_id, "*")

    for turn in range(4):
        peer.fire(*targets[turn * 10 : turn * 10 + 10])
        peer.turn = "alice"
        alice.fire(game_id, f"Fx{turn}")

    assert peer.fire(targets[40]).json() == {"salvo": {targets[40]: "kill"}, "game": {"won": "bob"}}
    assert alice.look(game_id)["aliveShips"] == 0


async def test_peer_learns_of_a_resignation_with_its_next_salvo(alice, new_peer, cluster):
    peer = new_peer(starts=True, fires=False)
    game_id = alice.challenge(peer)
    link = urlsplit(alice.listed(game_id)["link"])
    ticket = Ticket(room_code=link.path.split("/")[2], seat="host", token=parse_qs(link.fragment)["token"][0])

    async with Server(cluster.url) as server, server.connect(ticket) as seat:
        await seat.resign()

    assert alice.ending(game_id)["reason"] == "Pilot alice resigned."
    late = peer.fire("0x0")
    assert (late.status_code, late.json()["game"]) == (404, {"won": "bob"})


def test_one_bridge_against_another(alice, robot):
    game_id = alice.challenge(robot, rules="super-charge")
    alice.user("POST", f"game/{game_id}/auto")

    ours, theirs = alice.ending(game_id), robot.ending(game_id)
    assert (ours["game"], ours["reason"]) == (theirs["game"], theirs["reason"])
    assert ours["reason"].endswith("is sunk.")
    for one, another in ((ours, theirs), (theirs, ours)):
        assert [row.replace("*", ".") for row in one["self"]["board"]] == another["opponent"]["board"]
