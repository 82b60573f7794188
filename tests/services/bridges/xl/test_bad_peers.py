"""A peer that is slow, gone or wrong ends its own game, and no other."""

import pytest

from devtools import wait_until
from tests.services.bridges.xl.peers import http
from tests.services.bridges.xl.user import ALICE, Bridge


def spoiling(status, body):
    return lambda path, reply: reply if path.endswith("/new") else (status, body, {})


@pytest.mark.parametrize(
    ("status", "body", "reason"),
    [
        (200, "<html>", "gave a wrong answer: The body should be a JSON object."),
        (200, {"salvo": {"0x0": "boom"}}, "gave a wrong answer: salvo.0x0 should be hit, kill or miss."),
        (200, {"salvo": {"1x1": "hit"}}, "gave no result for 0x0."),
        (200, " " * 20_000, "sent a reply of over 16,384 bytes."),
        (200, {"salvo": {"0x0": "miss"}, "game": {"won": "bob"}}, "with ships afloat on both sides."),
        (200, {"salvo": {"0x0": "miss"}, "game": {"player_turn": "alice"}}, "under the rules standard."),
        (404, {"salvo": {"0x0": "miss"}, "game": {"won": "alice"}}, "has ended the game."),
        (503, {"error_message": "Out\x1b to\nlunch"}, "answered 503: Out to lunch"),
    ],
    ids=range(8),
)
def test_wrong_answer(alice, new_peer, status, body, reason):
    game_id = alice.challenge(new_peer(fires=False, tamper=spoiling(status, body)))
    alice.fire(game_id, "0x0")

    ending = alice.ending(game_id)
    assert ending["game"] == {"won": "alice"}
    assert ending["reason"].endswith(reason)


def test_gone_peer_forfeits_in_the_room_too(alice, new_peer, cluster):
    gone, sound = new_peer(), new_peer()
    lost, other = alice.challenge(gone), alice.challenge(sound)
    gone.close()

    reason = f"The peer at 127.0.0.1:{gone.address['port']} cannot be reached."
    assert alice.fire(lost, "0x0").json() == {"error_message": reason}
    assert alice.fire(other, "2x0").json()["salvo"] == {"2x0": "hit"}
    replay = f"{cluster.url}/api/v2/rooms/{alice.listed(lost)['link'].rpartition('/')[2]}/replay"
    wait_until(lambda: '"winner":"host","reason":"resigned"' in http.get(replay).text)


def test_peer_cannot_take_over_a_game_by_naming_its_id(alice, new_peer):
    game_id = alice.challenge(new_peer())
    namesake = new_peer(tamper=lambda _, reply: (201, reply[1] | {"game_id": game_id}, {}))

    reply = alice.user("POST", "game/new", namesake.address)
    assert reply.status_code == 400
    assert reply.json()["error_message"].endswith("chose a game_id that is in use.")
    assert alice.fire(game_id, "2x0").json()["salvo"] == {"2x0": "hit"}


def test_slow_peers_free_their_places_and_a_stop_closes_the_rooms(cluster, new_peer):
    def stall(path, reply):
        if not path.endswith("/new"):
            mute.closing.wait(60)
        return reply

    mute, idle, third = new_peer(tamper=stall), new_peer(starts=True, fires=False), new_peer()
    with Bridge(cluster, "xl-hasty", *ALICE, XL_MAX_GAMES=3, XL_CALL_SECONDS=2, XL_TURN_SECONDS=2) as bridge:
        waiting, unanswered, unplayed = (bridge.challenge(peer) for peer in (third, mute, idle))
        bridge.user("POST", f"game/{unanswered}/auto")
        assert bridge.ending(unanswered)["reason"].endswith("did not answer in 2 s.")
        assert bridge.ending(unplayed)["reason"].endswith("did not fire in 2 s.")

        bridge.challenge(new_peer())
        bridge.challenge(new_peer())
        refused = new_peer().challenge(bridge)
        assert (refused.status_code, "limit of 3 games" in refused.text) == (503, True)
        code = bridge.listed(waiting)["link"].split("/")[4]

    assert '"type":"LEFT"' in http.get(f"{cluster.url}/api/v2/rooms/{code}/replay").text
