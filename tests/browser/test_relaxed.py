"""Games that wait for their players."""

import re

from playwright.sync_api import expect

from devtools import RAISED_LIMITS, Fleetfire, wait_until
from tests.browser.axe import assert_accessible
from tests.browser.player import ENEMY
from tests.browser.qr import scan
from tests.browser.rival import face_rival, story

TINY_CELLS = [f"{row}{column}" for row in "ABCDE" for column in range(1, 6)]


def choose_tiny_rules(player, name):
    """A verified game with one boat each, set up in the menu."""
    player.visit()
    player.page.get_by_label("Your name").fill(name)
    player.press("Rules and clock")
    player.page.get_by_label("Sea", exact=True).select_option(label="5×5")
    for ship in ("Carrier", "Battleship", "Cruiser", "Submarine"):
        player.press(f"Remove {ship}")
    player.page.get_by_label("Verified").check()
    player.press("Done")


def go_away(player):
    player.page.goto("about:blank")


def come_back(player, state):
    player.visit()
    expect(player.games).to_contain_text(state)
    player.act(player.games)


def restart(server):
    server.stop()
    server.start()


def test_two_who_are_never_there_together_play_to_the_end_across_a_restart(new_player, tmp_path):
    with Fleetfire("serve", settings=RAISED_LIMITS | {"DATA": tmp_path}) as server:
        ann, bob = new_player(url=server.url, phone=True), new_player(url=server.url)
        choose_tiny_rules(ann, "Ann")
        ann.press("Host a game")
        ann.waits_for("Place your fleet")
        link, anns_boat = ann.page.get_by_label("Join link").input_value(), ann.ship_cells()
        ann.press("Ready")
        ann.act(ann.page.get_by_role("link", name="Menu", exact=True))
        expect(ann.games).to_contain_text("Nobody has joined")
        go_away(ann)

        bob.join(link, "Bob")
        first, last = bob.ship_cells()
        bob.press("Ready")
        bob.waits_for("Ann will fire when they are back")
        go_away(bob)

        come_back(ann, re.compile(r"Bob Classic, \w+ Your turn 6 days left"))
        ann.shoot(first)
        ann.waits_for("Bob will answer your shot when they are back")
        expect(ann.page.get_by_role("timer")).to_have_count(0)
        assert_accessible(ann.page)
        go_away(ann)

        restart(server)
        come_back(bob, "Your turn")
        bob.shoot(anns_boat[0])
        bob.waits_for("Ann will answer your shot when they are back")
        go_away(bob)

        come_back(ann, "Your turn")
        assert ann.outcome(first) == "hit"
        ann.shoot(last)
        ann.waits_for("Bob will answer your shot when they are back")
        go_away(ann)

        come_back(bob, "Your turn")
        bob.waits_for("Ann will prove their fleet when they are back")
        go_away(bob)

        come_back(ann, "Your turn")
        ann.waits_for("You win!")
        ann.sees("Verified result.")
        ann.press("Back to the menu")
        wait_until(lambda: ann.page.title() and any(frame["type"] == "LEFT" for frame in ann.received))
        expect(ann.games).to_have_count(0)

        come_back(bob, "You lost See the result")
        bob.sees("Ann sank your whole fleet. Ann has left the room.")
        expect(bob.button("Rematch")).to_have_count(0)
        bob.act(bob.page.get_by_role("link", name="Fleetfire menu"))
        wait_until(lambda: bob.page.request.get(link.replace("join", "api/v2/rooms")).status == 404)
        expect(bob.games).to_have_count(0)


def test_computer_waits_across_a_restart_and_plays_on_with_the_same_fleet(new_player, tmp_path):
    with Fleetfire("serve", settings=RAISED_LIMITS | {"DATA": tmp_path}) as server:
        player = new_player(url=server.url)
        choose_tiny_rules(player, "Ann")
        player.page.get_by_role("button", name="Easy").click()
        player.press("Ready")
        # One shot can end nothing.
        outcomes = {"A1": player.fire("A1")}
        assert player.has_turn()
        go_away(player)

        restart(server)
        come_back(player, "Your turn")
        for cell in TINY_CELLS[1:]:
            if not player.has_turn():
                break
            outcomes[cell] = player.fire(cell)
        player.sees(re.compile("sank (your|the) whole fleet"))
        player.sees("Verified result. This browser checked both fleets")
        boat = player.ship_cells(ENEMY)
        assert all((outcome != "miss") == (cell in boat) for cell, outcome in outcomes.items())
        player.page.close()


def test_room_is_live_at_a_bound_or_on_an_older_gateway_and_says_so(new_player):
    def as_released(route):
        if "pace" in route.request.post_data_json:
            route.fulfill(status=400, json={"type": "bad-request", "detail": "Unknown field."})
        else:
            route.continue_()

    with Fleetfire("serve", settings=RAISED_LIMITS | {"MAX_RELAXED_ROOMS_PER_ADDRESS": 1}) as server:
        player = new_player(url=server.url, phone=True)
        notice = player.page.get_by_text("so it is a live one: whoever is away for 2 minutes loses.")
        player.host()
        expect(notice).to_have_count(0)
        player.host()
        expect(notice).to_be_visible()
        player.press("OK")
        expect(notice).to_have_count(0)

        player.page.route("**/api/v2/rooms", as_released)
        player.host()
        expect(notice).to_be_visible()
        paces = [frame.get("pace", "live") for frame in player.received if frame["type"] == "OPENED"]
        assert paces == ["relaxed", "live", "live"]
        player.page.close()
    player.forgive("status of 429")
    player.forgive("status of 400")


def test_offer_of_a_rematch_and_a_result_that_came_unseen_keep_the_seat(player, new_rival):
    rival = face_rival(player, new_rival, pace="relaxed")
    player.set_hidden(True)
    rival.command("RESIGN")
    player.waits_for("You win!")
    player.visit()
    expect(player.games).to_contain_text("You won")
    player.games.click()
    player.press("Rematch")
    rival.hears("REMATCH_OFFERED")
    player.press("Back to the menu")
    expect(player.games).to_contain_text("Rematch offered")

    rival.command("REMATCH")
    come_back(player, "Your turn")
    player.waits_for("Place your fleet")
    assert "LEFT" not in story(player, rival.ticket)


def test_seat_and_fleet_go_to_another_device_by_qr_code_and_come_back_by_link(new_player, new_rival):
    def link_to_seat(player):
        player.press("This game")
        player.press("Continue on another device")
        player.sees("This link is your seat.")
        return player.page.get_by_label("Link to your seat").input_value()

    phone, desktop = new_player(phone=True), new_player()
    rival = new_rival(f"rooms/{phone.host()[-6:]}/seats")
    rival.ready()
    stale = link_to_seat(phone)
    assert scan(phone) == stale
    assert_accessible(phone.page)
    draft = phone.ships()

    desktop.page.goto(stale)
    phone.sees("This game has moved to another tab or device.")
    desktop.waits_for("Place your fleet")
    assert (desktop.ships(), "#" in desktop.page.url) == (draft, False)
    desktop.press("Shuffle")
    desktop.press("Ready")
    desktop.waits_for("Your turn")
    fleet = desktop.ships()

    # The phone has the seat already, with a fleet that is out of date, and so has the first link.
    for link in (link_to_seat(desktop), stale):
        with phone.page.expect_event("load"):
            phone.page.evaluate("link => { location.href = link; }", link)
        phone.waits_for("Your turn")
        assert phone.ships() == fleet != draft
    phone.shoot("J10")
    rival.answer("MISS")
    rival.fire(fleet["Carrier"][0])
    assert rival.hears("REPORTED")["results"][0]["outcome"] == "HIT"
    assert not any("token=" in request for player in (phone, desktop) for request in player.requests)
