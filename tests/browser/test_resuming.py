import re

from playwright.sync_api import expect

from devtools import RAISED_LIMITS, Fleetfire
from tests.browser.axe import assert_accessible
from tests.browser.cable import Cable
from tests.browser.player import ENEMY, LAN_HOST, start_battle
from tests.browser.rival import face_rival

BLOCK_STORAGE = """
for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("Blocked", "SecurityError"); } });
}
"""
COME_BACK = "document.dispatchEvent(new Event('visibilitychange'))"


def outwait_silence(player):
    player.page.clock.fast_forward(10_000)
    player.page.clock.fast_forward(4_000)


def test_reload_resumes_in_every_phase(new_player):
    host, guest = new_player(), new_player()
    link = host.host("Heron")
    fleet = host.ships()
    host.page.reload()
    assert host.ships() == fleet
    host.press("Ready")
    host.waits_for("Waiting for an opponent")
    host.page.reload()
    host.waits_for("Waiting for an opponent")

    guest.join(link, "Gull")
    guest.press("Ready")
    assert host.fire(guest.ship_cells()[0]) == "hit"
    boards = host.board(ENEMY)
    host.visit()
    guest.sees("Heron is away.")
    target = fleet["Carrier"][0]
    guest.shoot(target)
    host.games.click()
    assert guest.outcome(target) == "hit"
    assert (host.ships(), host.board(ENEMY)) == (fleet, boards)

    guest.resign()
    host.waits_for("You win!")
    host.press("Rematch")
    guest.sees("Heron wants a rematch.")
    host.page.reload()
    host.waits_for("You win!")
    guest.press("Rematch")
    host.waits_for("Place your fleet")
    fleet = host.ships()
    host.page.reload()
    assert host.ships() == fleet


def test_ending_is_read_from_the_replay_of_a_room_that_closed_meanwhile(player, new_rival):
    rival = face_rival(player, new_rival)
    player.visit()
    expect(player.games).to_contain_text(re.compile(r"Your turn [12]:\d\d to return"))
    player.set_hidden(True)
    rival.command("RESIGN")
    rival.command("LEAVE")
    player.set_hidden(False)
    expect(player.games).to_have_text(f"Gull Classic, {rival.code} You won See the result")
    player.games.click()
    player.sees("Gull resigned. Gull has left the room.")
    player.press("Back to the menu")
    player.waits_for("Fleetfire")
    expect(player.games).to_have_count(0)
    player.forgive("status of 404")


def test_page_that_becomes_visible_does_not_wait_to_find_its_socket_dead(player, new_rival):
    player.page.clock.install()
    cable = Cable(player.page)
    rival = face_rival(player, new_rival)
    player.page.clock.pause_at(player.page.evaluate("Date.now()") / 1000 + 5)
    cable.cut("up", "down")
    rival.command("RESIGN")

    player.page.evaluate(COME_BACK)
    player.page.clock.fast_forward(4_000)
    player.waits_for("Reconnecting…")
    # The clock stands still, so no back-off timer can be what reconnects.
    player.page.evaluate(COME_BACK)
    player.waits_for("You win!")


def test_seat_and_fleet_saved_in_format_1_open(player):
    ticket = player.open_room(ai="easy", rules={"fleet": [{"ship": "BOAT", "shape": ["**"]}]})
    player.sit_at(ticket, {"round": 1, "salt": "ab" * 16, "fleet": [{"ship": "BOAT", "cells": ["C3", "D3"]}]})
    assert player.ships() == {"Boat": ["C3", "D3"]}


def test_silently_dead_socket_is_replaced_and_each_shot_counts_once(new_player):
    host, guest = new_player(), new_player()
    host.page.clock.install()
    cable = Cable(host.page)
    start_battle(host, guest)

    cable.cut("up", "down")
    host.shoot("A1")
    outwait_silence(host)
    host.outcome("A1")
    guest.fire("J1")
    host.waits_for("Your turn")

    cable.cut("down")
    host.shoot("A2")
    guest.shoot("J2")
    outwait_silence(host)
    host.outcome("A2")
    guest.outcome("J2")

    fired = [frame["cells"] for frame in guest.received if frame["type"] == "FIRED"]
    assert fired == [["A1"], ["J1"], ["A2"], ["J2"]]
    assert [hello["attempt"] for hello in cable.hellos] == [1, 2, 3]
    assert len({hello["client"] for hello in cable.hellos}) == 1
    assert 0 == cable.hellos[0]["since"] < cable.hellos[1]["since"] < cable.hellos[2]["since"]


def test_second_tab_takes_the_seat_and_the_first_can_take_it_back(new_player):
    first = new_player()
    first.face_computer()
    second = new_player(beside=first)
    second.page.goto(first.page.url)
    first.sees("This game has moved to another tab or device.")
    assert_accessible(first.page)
    second.press("Shuffle")
    second.press("Ready")
    second.waits_for("Your turn")
    fleet = second.ships()

    first.press("Play here")
    second.sees("This game has moved to another tab or device.")
    first.fire("A1")
    first.waits_for("Your turn")
    assert first.ships() == fleet


def test_plain_http_under_a_sub_path_with_storage_blocked_outlives_its_gateway(new_player, cluster):
    gateway = Fleetfire("gateway", nats=cluster.nats_urls, settings=RAISED_LIMITS)
    url = gateway.settings["PUBLIC_URL"] = f"{gateway.url.replace('127.0.0.1', LAN_HOST)}/games/sea"
    with gateway:
        host, guest = new_player(url=url), new_player()
        host.page.add_init_script(BLOCK_STORAGE)
        host.visit("/quick/classic")
        host.press("Find an opponent")
        host.sees("Waiting for 0:")
        host.page.get_by_role("link", name="Cancel").click()
        assert host.page.evaluate("isSecureContext") is False

        link = host.host("Heron")
        assert link.startswith(f"{url}/join/")
        host.press("Copy")
        host.sees("Link copied.")
        expect(host.page.get_by_text("this computer only")).to_have_count(0)
        fleet = host.ships()
        guest.join(link)
        host.press("Ready")
        guest.press("Ready")
        host.fire("A1")

        gateway.stop()
        host.waits_for("Reconnecting…")
        guest.shoot("J1")
        gateway.start()
        guest.outcome("J1")
        host.page.reload()
        host.fire("A2")
        assert host.ships() == fleet

        guest.resign()
        host.page.get_by_role("link", name="Replay").click()
        host.sees("Move 0 of 3")
        host.page.reload()
        host.sees("Move 0 of 3")
        host.page.go_back()
        host.waits_for("You win!")
        host.press("This game")
        with host.page.expect_download():
            host.press("Download replay")
        host.page.close()
    for error in ("WebSocket connection to", "net::ERR_CONNECTION_"):
        host.forgive(error)
