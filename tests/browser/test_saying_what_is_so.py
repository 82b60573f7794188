"""Invitations, the rules form and dead ends tell the truth."""

from playwright.sync_api import expect

from devtools import RAISED_LIMITS, Fleetfire
from tests.browser.axe import assert_accessible
from tests.browser.rival import TINY, face_rival, trade_shots
from tests.browser.test_menu import choose


def test_invitation_states_every_change_and_what_goes_unchecked(new_player):
    player = new_player(phone=True)
    rules = TINY | {"salvo": 3, "again": "hit", "announce": "hit", "first": "guest", "ammo": 30}
    ticket = player.open_room(rules=rules, turnSeconds=20, verified=True, watchable=True)
    player.visit(f"/join/{ticket['roomCode']}")
    terms = player.page.locator(".terms")
    for words in (
        "up to 3 cells",
        "After a hit you shoot again",
        "never that a ship has sunk",
        "30 rounds",
        "You start",
        "20 seconds, and placing your fleet 60 seconds",
        "They see both fleets",
    ):
        expect(terms).to_contain_text(words)
    expect(terms.get_by_role("img", name="2 cells")).to_be_visible()
    assert_accessible(player.page)

    player.visit(f"/join/{player.open_room()['roomCode']}")
    expect(player.button("Join game")).to_be_in_viewport(ratio=1)

    player.visit(f"/join/{player.open_room(game='xl', watchable=True)['roomCode']}")
    expect(terms).to_contain_text("not verified")
    expect(terms).not_to_contain_text("both fleets")
    player.page.get_by_text("How to play").click()
    player.sees("A cell is its row, x, and its column")


def test_wrong_text_changes_nothing_and_a_drawn_fleet_outlasts_a_reload(player):
    page = player.page
    player.visit()
    player.press("Rules and clock")
    player.press("Carrier 5 cells")
    player.press("B2")
    name = page.get_by_role("dialog").get_by_label("Name", exact=True)
    name.press("End")
    player.keys(*["Backspace"] * 7)
    page.keyboard.insert_text("Аврора")
    player.sees("Use the letters A to Z")
    page.get_by_label("Ammunition").press_sequentially("20000")
    player.sees("from 1 to 10000")
    player.keys("Escape")

    page.reload()
    player.press("Rules and clock")
    expect(player.button("Carrier 6 cells")).to_be_visible()
    expect(page.get_by_label("Ammunition")).to_have_value("")


def test_each_way_to_play_says_whether_it_takes_the_changes(player):
    page = player.page
    player.visit()
    player.press("Rules and clock")
    choose(player, {"Sea": "8×8"})
    player.press("Done")
    expect(page.get_by_role("list", name="Your changes")).to_have_text(["Your own rules"] * 2)
    for way in ("Quick match", "Play offline"):
        expect(page.get_by_role("link", name=way)).to_contain_text("Without your changes")

    page.get_by_role("link", name="Play offline").click()
    page.get_by_role("button", name="Easy").click()
    player.waits_for("Place your fleet")
    assert next(frame for frame in player.received if frame["type"] == "OPENED")["rules"]["size"] == 10


def test_menus_easy_is_played_on_the_device_while_the_server_is_away(player):
    player.page.route("**/api/v2/*", lambda route: route.fulfill(status=502, body="Bad Gateway"))
    player.visit()
    player.page.get_by_role("link", name="Easy").click()
    player.waits_for("Place your fleet")
    player.forgive("status of 502")


def test_spectator_is_told_of_a_wrong_code_and_of_a_full_gallery(new_player):
    with Fleetfire("serve", settings=RAISED_LIMITS | {"MAX_SPECTATORS": 1}) as server:
        first, second = new_player(url=server.url), new_player(url=server.url)
        first.visit("/watch/ZZZZZZ")
        first.sees("It is mistyped")
        first.forgive("status of 404")

        path = f"/watch/{first.open_room(watchable=True)['roomCode']}"
        first.visit(path)
        first.waits_for("Waiting for an opponent")
        second.visit(path)
        second.sees("as many spectators as it can hold")
        first.page.close()
        second.waits_for("Waiting for an opponent")
        second.page.close()


def test_read_chat_stays_read_and_an_old_invitation_leads_to_its_game(new_player, new_rival):
    player = new_player(phone=True)
    rival = face_rival(player, new_rival)
    rival.command("CHAT", text="Ahoy")
    player.press("Chat 1 new")
    player.sees("Ahoy")
    player.page.reload()
    player.waits_for("Your turn")
    rival.command("CHAT", text="Well?")
    expect(player.button("Chat 1 new")).to_be_visible()

    trade_shots(player, rival, ["HIT", "SUNK"], targets=["E5"])
    player.press("Back to the menu")
    rival.hears("CLOSED")
    player.visit(f"/join/{rival.code}")
    player.waits_for("This game is over")
    player.press("See how it ended")
    player.sees("of 3")
    player.forgive("status of 404")
