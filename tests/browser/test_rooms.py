import gzip

from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.player import ENEMY, seat_both, start_battle


def test_chat_and_names_stay_text(new_player):
    host, guest = new_player(), new_player(phone=True)
    guest.join(host.host("<b>Heron</b>"), "نورس")
    guest.sees("<b>Heron</b>")

    host.say("<img src=x> ahoy\u202e 👩\u200d🚀")
    guest.press("Chat 1 new")
    expect(guest.page.get_by_role("log")).to_have_text("<b>Heron</b>: <img src=x> ahoy 👩\u200d🚀")
    guest.say("🌊" * 100 + "!")
    guest.sees("201 / 200")
    guest.say("🌊" * 100)
    expect(host.page.get_by_role("log").locator("p").last).to_have_text("نورس: " + "🌊" * 100)


def test_wrong_codes_get_a_sentence_and_a_way_back(player):
    player.visit()
    player.page.get_by_label("Room code or link").fill("ABC10")
    player.press("Join")
    player.sees("A room code is six letters and digits")
    player.visit("/join/ZZZZZZ")
    player.waits_for("No such room")
    assert_accessible(player.page)
    player.page.get_by_role("link", name="Back to the menu").click()
    player.waits_for("Fleetfire")
    player.forgive("status of 404")


def test_resigning_and_leaving_are_explained_to_the_other_seat(new_player):
    host, guest = new_player(), new_player()
    start_battle(host, guest)
    guest.resign()
    host.sees("Gull resigned.")
    guest.press("Back to the menu")
    guest.waits_for("Fleetfire")
    expect(guest.games).to_have_count(0)
    host.sees("Gull has left the room.")
    expect(host.button("Rematch")).to_have_count(0)


def test_verified_room_is_announced_and_both_fleets_are_proved(new_player):
    host, guest = new_player(), new_player()
    ticket = host.open_room(verified=True, turnSeconds=300)
    host.sit_at(ticket)
    guest.visit(f"/join/{ticket['roomCode']}")
    guest.sees("your fleet is shown when the game ends")
    for player, button in [(guest, "Join game"), (host, "Ready"), (guest, "Ready")]:
        player.press(button)
    expect(host.page.get_by_role("timer")).to_contain_text("4:")
    guest.resign()
    host.waits_for("You win!")
    for viewer, owner in [(host, guest), (guest, host)]:
        expect(viewer.page.get_by_role("grid", name=ENEMY).get_by_label("Carrier")).to_have_count(5)
        assert viewer.ships(ENEMY) == owner.ships()
        viewer.sees("Verified result. This browser checked both fleets")


def test_host_and_guest_can_be_two_tabs(new_player):
    host = new_player()
    guest = new_player(beside=host)
    seat_both(host, guest)
    for player in (host, guest):
        fleet = player.ships()
        player.page.reload()
        assert player.ships() == fleet
        player.press("Ready")
    host.waits_for("Your turn")
    guest.waits_for("Heron is aiming")


def test_first_load_is_small_and_all_ours(player):
    responses = []
    player.page.on("response", lambda response: responses.append(response))
    player.visit()
    player.waits_for("Fleetfire")
    assert all(response.url.startswith(player.url) for response in responses)
    assert sum(len(gzip.compress(response.body())) for response in responses) < 100_000
