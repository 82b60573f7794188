"""What a later server may send. A real server's answers are altered on their way to the page."""

import json

import pytest
from playwright.sync_api import expect

from devtools import wait_until
from tests.browser.rival import SECRET, TINY, face_rival

NEWER_RULES = [{"rules": {"novelty": 1}}, {"requires": ["novelty"]}]


def with_changes(ruled, changes):
    return ruled | changes | {"rules": ruled["rules"] | changes.get("rules", {})}


def alter_frames(player, alter):
    """Returns the page's sockets, and the types of the frames that it has sent."""
    sockets, sent = [], []

    def route(page_end):
        server_end = page_end.connect_to_server()

        def up(text):
            sent.append(json.loads(text)["type"])
            server_end.send(text)

        page_end.on_message(up)
        server_end.on_message(lambda text: page_end.send(json.dumps(alter(json.loads(text)))))
        sockets.append(page_end)

    player.page.route_web_socket("**/ws/**", route)
    return sockets, sent


def alter_answers(player, pattern, alter):
    player.page.route(pattern, lambda route: route.fulfill(json=alter(route.fetch().json())))


def is_told_to_reload(player):
    player.waits_for("A newer game")
    expect(player.button("Reload")).to_be_visible()


@pytest.mark.parametrize("changes", NEWER_RULES)
def test_seat_answers_no_shot_under_unknown_rules_and_plays_on_once_it_knows_them(player, new_rival, changes):
    is_newer = False
    _, sent = alter_frames(
        player, lambda frame: with_changes(frame, changes) if is_newer and "rules" in frame else frame
    )
    rival = face_rival(player, new_rival)
    player.shoot("C3")
    rival.answer("MISS")
    player.page.goto("about:blank")
    rival.fire("A1")

    is_newer = True
    player.page.go_back()
    is_told_to_reload(player)
    assert "REPORT" not in sent

    is_newer = False
    player.press("Reload")
    player.waits_for("Your turn")
    assert rival.hears("REPORTED")["results"][0]["outcome"] == "HIT"


@pytest.mark.parametrize("changes", NEWER_RULES)
def test_invitation_to_unknown_rules_offers_no_seat(player, changes):
    alter_answers(player, "**/api/v2/rooms/*", lambda room: with_changes(room, changes))
    player.visit(f"/join/{player.open_room(rules=TINY)['roomCode']}")
    is_told_to_reload(player)


def test_menu_leaves_out_unknown_games(player):
    def with_newer_games(listing):
        classic = listing["games"][0]
        newer = [classic | {"game": "pits", "rules": {"pits": 6}}]
        newer += [with_changes(classic, changes) | {"game": "novelty"} for changes in NEWER_RULES]
        return {"games": [*newer, classic, classic | {"game": "preset"}]}

    alter_answers(player, "**/api/v2/games", with_newer_games)
    player.visit()
    player.sees("Preset")
    expect(player.page.get_by_role("radio")).to_have_count(2)
    player.visit("/quick/pits")
    is_told_to_reload(player)


def test_seat_that_is_asked_for_an_unknown_action_is_told_to_reload(player):
    def alter(frame):
        return frame | {"next": frame["next"] | {"action": "TRADE"}} if frame.get("next") else frame

    alter_frames(player, alter)
    player.sit_at(player.open_room(rules=TINY), SECRET)
    is_told_to_reload(player)


def test_game_outlasts_an_unknown_event_notice_and_close_code_and_shows_an_unknown_ending(player, new_rival):
    def alter(frame):
        if frame["type"] == "CHATTED":
            return frame | {"type": "NOVELTY"}
        return frame | {"reason": "novelty"} if "reason" in frame else frame

    sockets, _ = alter_frames(player, alter)
    rival = face_rival(player, new_rival)
    rival.command("CHAT", text="Ahoy")
    sockets[0].send(json.dumps({"v": 2, "type": "NOVELTY"}))
    sockets[0].close(code=4999)
    # Sockets are routed only while Playwright is being called.
    wait_until(lambda: player.page.title() and len(sockets) == 2)
    player.waits_for("Your turn")

    rival.command("RESIGN")
    player.waits_for("You win!")
    player.sees("The game is over.")
    rival.command("LEAVE")
    player.sees("The room is closed.")
