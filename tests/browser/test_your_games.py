"""The menu's list of games, and how a turn reaches a player who is not looking."""

import re

from playwright.sync_api import expect

from devtools import wait_until
from tests.browser.axe import assert_accessible
from tests.browser.rival import face_rival

MONTH_LATER = "{ const now = Date.now; Date.now = () => now() + 30 * 24 * 3600_000; }"
NOTIFICATIONS = (
    "navigator.serviceWorker.ready.then((w) => w.getNotifications()).then((all) => all.map((n) => n.body))"
)


def pass_the_turn(player, rival, cell):
    player.shoot(cell)
    rival.answer("MISS")
    player.waits_for(re.compile("is aiming"))


def test_list_has_every_game_with_your_turn_first_and_claims_nothing_offline(new_player, new_rival):
    player = new_player(phone=True)
    yours = face_rival(player, new_rival, name="Tern", pace="relaxed")
    ended = face_rival(player, new_rival, name="Skua", pace="relaxed")
    theirs = face_rival(player, new_rival, name="W" * 32, pace="relaxed")
    pass_the_turn(player, theirs, "E1")
    invitation = player.host()[-6:]
    player.visit("/single/easy")
    player.press("Ready")
    player.fire("A1")
    ended.command("RESIGN")

    player.visit()
    local = "Computer (easy) Classic, on this device Your turn"
    expect(player.games).to_have_text(
        [
            f"Tern Classic, {yours.code} Your turn 6 days left",
            local,
            f"Skua Classic, {ended.code} You won See the result",
            f"Your invitation Classic, {invitation} Nobody has joined",
            f"{'W' * 32} Classic, {theirs.code} Their turn",
        ]
    )
    assert player.page.evaluate("document.documentElement.scrollWidth") == 360
    assert_accessible(player.page)

    player.page.context.set_offline(True)
    expect(player.games).to_have_text([local, *[re.compile(r"Cannot tell\s+without the server")] * 4])
    player.page.context.set_offline(False)
    expect(player.games.first).to_contain_text("Tern")
    # The page does not take the browser's word for it, and asks the server.
    player.forgive("net::ERR_INTERNET_DISCONNECTED")


def test_seat_is_kept_for_as_long_as_its_room_and_not_offered_after(player, new_rival):
    face_rival(player, new_rival, pace="relaxed")
    fleet = player.ships()
    gone = {
        "version": 1,
        "roomCode": "ZZZZZZ",
        "seat": "host",
        "token": "t" * 22,
        "closed": False,
        "savedAt": 0,
    }
    player.page.evaluate(
        "seat => localStorage.setItem('fleetfire.seat.ZZZZZZ.host', JSON.stringify(seat))", gone
    )
    player.page.add_init_script(MONTH_LATER)
    player.visit()
    expect(player.games).to_have_text([re.compile("Gull .* Your turn")])
    player.games.click()
    player.waits_for("Your turn")
    assert player.ships() == fleet
    player.forgive("status of 404")


def test_turn_that_comes_while_hidden_is_in_the_title_and_notifies_only_if_asked(player, new_rival):
    page = player.page
    page.context.grant_permissions(["notifications"])
    page.clock.install()
    rival = face_rival(player, new_rival, pace="relaxed")
    pass_the_turn(player, rival, "E1")
    player.set_hidden(True)
    rival.fire("E1")
    rival.hears("REPORTED")
    expect(page).to_have_title("Your turn · Fleetfire")
    assert page.evaluate(NOTIFICATIONS) == []

    player.set_hidden(False)
    player.press("This game")
    page.get_by_label("Notify me of my turn").check()
    player.press("Done")
    pass_the_turn(player, rival, "E2")
    player.set_hidden(True)
    rival.fire("E2")
    rival.hears("REPORTED")
    wait_until(lambda: page.evaluate(NOTIFICATIONS) == ["Your game with Gull is waiting."])
    player.set_hidden(False)
    wait_until(lambda: page.evaluate(NOTIFICATIONS) == [])

    pass_the_turn(player, rival, "E3")
    player.visit()
    expect(player.games).to_contain_text("Their turn")
    expect(page).to_have_title("Fleetfire")
    with page.expect_response(f"**/rooms/{rival.code}"):
        player.set_hidden(True)
    rival.fire("E3")
    page.clock.fast_forward(30_000)
    expect(page).to_have_title("Your turn · Fleetfire")
    wait_until(lambda: page.evaluate(NOTIFICATIONS) == ["Your game with Gull is waiting."])
