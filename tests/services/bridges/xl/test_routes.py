"""Single requests: their forms, their quirks, and their mistakes."""

import pytest

from tests.services.bridges.xl.peers import PROTOCOL, http


def test_nested_challenge_redirects_to_the_game(alice, new_peer):
    peer = new_peer()
    address = peer.address | {"port": str(peer.address["port"])}
    reply = alice.user("POST", "game/new", {"spaceship_protocol": address})

    assert (reply.status_code, reply.headers["location"]) == (303, f"/xl-spaceship/user/game/{peer.game_id}")
    assert peer.calls[0][2] == {
        "user_id": "alice",
        "full_name": "Pilot alice",
        "spaceship_protocol": alice.address,
        "rules": "standard",
    }
    game = http.get(alice.url + reply.headers["location"])
    assert game.headers["cache-control"] == "no-store"
    assert game.json()["opponent"] == {"user_id": "bob", "board": ["." * 16] * 16}
    assert "".join(game.json()["self"]["board"]).count("*") == 41
    assert game.json()["game"] == {"player_turn": "alice"}


def test_repeated_cells_are_misses_that_change_nothing(alice, new_peer):
    peer = new_peer(starts=True, fires=False)
    game_id = alice.challenge(peer)
    ship = alice.cells(game_id, "*")[0]

    assert peer.fire(ship, ship, ship.upper()).json()["salvo"] == {ship: "hit", ship.upper(): "miss"}
    peer.turn = "alice"
    assert alice.fire(game_id, "2X0", "fxf", "fxf").json()["salvo"] == {"2X0": "hit", "fxf": "miss"}
    before = alice.look(game_id)

    assert peer.fire(ship).json() == {"salvo": {ship: "miss"}, "game": {"player_turn": "alice"}}
    assert alice.fire(game_id, "2x0").json() == {"salvo": {"2x0": "miss"}, "game": {"player_turn": "alice"}}
    assert alice.look(game_id) == before | {"game": {"player_turn": "alice"}}


def test_bad_salvos_are_explained_and_cost_no_turn(alice, new_peer):
    peer = new_peer(fires=False)
    game_id = alice.challenge(peer)
    refusals = [
        (alice.fire(game_id, *(f"0x{n}" for n in range(6))), 400, "That is 6 shots, and this turn allows 5."),
        (alice.fire(game_id, "Gx0"), 400, "salvo.0 should be a cell from 0x0 to FxF."),
        (alice.fire(game_id), 400, "salvo should have at least 1 item."),
        (alice.fire("nope", "0x0"), 404, "There is no such game."),
        (alice.fire(game_id, *["0x0"] * 5000), 413, "A body may have 16,384 bytes at most."),
        (peer.fire("0x0"), 400, "It is not your turn."),
        (
            http.put(f"{alice.url}{PROTOCOL}/{game_id}", content=b"\xff["),
            400,
            "The body should be a JSON object.",
        ),
        (http.get(f"{alice.url}/nowhere"), 404, "Not Found."),
    ]

    for reply, status, message in refusals:
        assert (reply.status_code, reply.json()) == (status, {"error_message": message})
    assert alice.fire(game_id, "2x0").json() == {"salvo": {"2x0": "hit"}, "game": {"player_turn": "bob"}}
    assert alice.fire(game_id, "2x1").json() == {"error_message": "It is not your turn."}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"rules": "11-shot"}, "rules should be standard, super-charge, desperation, or 1-shot to 10-shot."),
        ({"user_id": "alice"}, "Both players have the same user_id."),
        ({"spaceship_protocol": {"hostname": "127.0.0.1"}}, "spaceship_protocol.port is missing."),
        ({"spaceship_protocol": {"hostname": "127.0.0.1/x", "port": 0}}, "no http:// and no path."),
    ],
)
def test_bad_challenge_is_explained(alice, new_peer, fields, message):
    reply = new_peer().challenge(alice, **fields)

    assert reply.status_code == 400
    assert reply.json()["error_message"].endswith(message)


def test_salvo_that_the_peer_is_not_ready_for_is_sent_again(alice, new_peer):
    peer = new_peer(fires=False)
    game_id = alice.challenge(peer)
    serve, excuses = peer.serve, [(400, {"error_message": "Game is not found!"}, {}), peer.refuse("Not yet")]
    peer.serve = lambda *request: excuses.pop(0) if excuses else serve(*request)

    assert alice.fire(game_id, "2x0").json()["salvo"] == {"2x0": "hit"}
    assert excuses == []


def test_health(alice):
    assert http.get(f"{alice.url}/health").json() == {"status": "ok"}
