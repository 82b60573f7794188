"""Whatever the server refuses, the player gets a sentence and a way forward."""

import json

from playwright.sync_api import expect

from devtools import RAISED_LIMITS, Fleetfire, wait_until
from tests.browser.axe import assert_accessible
from tests.browser.rival import TINY, Rival, face_rival


def test_full_server_says_so_and_the_quick_match_can_be_tried_again(new_player):
    with Fleetfire("serve", settings=RAISED_LIMITS | {"MAX_ROOMS": 1}) as server:
        player = new_player(url=server.url)
        occupant = Rival(server.url, "rooms", rules=TINY)
        player.visit("/quick/classic")
        with player.page.expect_response("**/matches") as refusal:
            player.press("Find an opponent")
        expect(player.page.get_by_role("alert")).to_have_text(refusal.value.json()["detail"])
        assert_accessible(player.page)

        occupant.command("LEAVE")
        occupant.disconnect()
        wait_until(lambda: has_room_for_one_more(player))
        player.sees("Waiting for 0:")
        player.page.close()
    player.forgive("status of 409")


def has_room_for_one_more(player):
    with player.page.expect_response("**/matches") as answer:
        player.press("Try again")
    return answer.value.ok


def test_seat_taken_while_reading_the_invitation_offers_watching(player, new_rival):
    host = new_rival("rooms", rules=TINY, watchable=True)
    player.visit(f"/join/{host.code}")
    player.waits_for("You are invited")
    new_rival(f"rooms/{host.code}/seats")
    player.press("Join game")
    player.waits_for("This room is full")
    player.press("Watch the game")
    player.waits_for("Both are placing ships")
    player.forgive("status of 409")


def test_token_that_the_room_does_not_know_is_explained_and_forgotten(player):
    ticket = player.open_room(rules=TINY)
    player.sit_at(ticket | {"token": player.open_room(rules=TINY)["token"]})
    player.sees("This browser has no seat in that room.")
    player.page.get_by_role("link", name="Back to the menu").click()
    player.waits_for("Fleetfire")
    expect(player.games).to_have_count(0)


def test_chat_one_unit_over_the_counter_is_what_the_server_refuses(player, new_rival):
    def lengthen(page_end):
        server_end = page_end.connect_to_server()

        def up(text):
            frame = json.loads(text)
            server_end.send(json.dumps(frame | {"text": frame["text"] + "!"} if "text" in frame else frame))

        page_end.on_message(up)

    player.page.route_web_socket("**/ws/**", lengthen)
    rival = face_rival(player, new_rival)
    player.say("🌊" * 100)
    expect(player.page.get_by_role("alert")).to_contain_text("200")
    expect(player.page.get_by_role("textbox", name="Message")).to_have_value("🌊" * 100)
    player.sees("200 / 200")
    assert_accessible(player.page)

    player.say("🌊" * 99 + "?")
    assert rival.hears("CHATTED")["text"] == "🌊" * 99 + "?!"
