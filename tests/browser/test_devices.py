"""Browsers that are old, or wrong about the network or the time."""

import re

from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.rival import face_rival

SET_CLOCK = "(ms) => { const now = Date.now; Date.now = () => now() + ms; }"
# A sleep in which the page's counter stood still: the counter is behind, and the device's clock is right.
SLEEP = "(ms) => { const now = performance.now.bind(performance); performance.now = () => now() - ms; }"


def test_old_browser_is_told_so_and_takes_no_seat(player):
    player.page.add_init_script("delete AbortSignal.timeout")
    player.visit("/computer/classic/easy")
    player.waits_for("This browser is too old")
    assert_accessible(player.page)
    assert not any("api/" in request for request in player.requests)


def test_server_on_the_same_computer_needs_no_network(player):
    player.page.add_init_script("Object.defineProperty(navigator, 'onLine', { value: false })")
    player.face_computer()
    player.visit()
    expect(player.page.get_by_role("radio")).to_have_count(7)
    expect(player.games).to_contain_text("Your turn")
    expect(player.page.get_by_text("You are offline.")).to_have_count(0)


def test_turn_clock_ignores_the_devices_clock_and_is_right_after_a_sleep(player, new_rival):
    rival = face_rival(player, new_rival, turnSeconds=600)
    timer, true_time = player.page.get_by_role("timer"), re.compile(r"^[89]:\d\d")
    player.page.evaluate(SET_CLOCK, 3_600_000)
    shown = timer.inner_text()
    expect(timer).not_to_have_text(shown, use_inner_text=True)
    expect(timer).to_have_text(true_time)

    player.page.evaluate(SLEEP, 1_800_000)
    expect(timer).not_to_have_text(true_time)
    rival.command("CHAT", text="Awake?")
    expect(timer).to_have_text(true_time)
