"""The app always says what is happening."""

import re

from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.player import ENEMY
from tests.browser.rival import face_rival, trade_shots

HOUR_FAST = "{ const now = Date.now; Date.now = () => now() + 3600_000; }"
COUNT_NOTES = """{
  const start = OscillatorNode.prototype.start;
  window.notes = 0;
  OscillatorNode.prototype.start = function (when) { window.notes++; start.call(this, when); };
}"""


def test_clock_is_the_servers_and_an_absence_moves_nothing(new_player, new_rival):
    player = new_player(phone=True)
    player.page.add_init_script(HOUR_FAST)
    rival = face_rival(player, new_rival, name="W" * 32, turnSeconds=290)
    expect(player.page.get_by_role("timer")).to_contain_text("4:")
    expect(player.page).to_have_title("Your turn · Fleetfire")
    place = player.centre(ENEMY, "A1")

    player.shoot("A1")
    rival.answer("HIT")
    rival.disconnect()
    player.waits_for(f"Waiting for {'W' * 32}")
    away = player.page.get_by_text(re.compile(r"^Away, (2:00|1:\d\d) left"))
    expect(player.page.get_by_role("timer")).to_have_text(re.compile(r"(2:00|1:\d\d) to return"))
    assert away.evaluate("line => line.scrollWidth <= line.clientWidth")
    assert player.centre(ENEMY, "A1") == place
    assert player.page.evaluate("document.documentElement.scrollWidth") == 360
    assert_accessible(player.page)

    rival.connect()
    expect(away).to_have_count(0)
    player.press("Chat")
    assert_accessible(player.page)
    player.keys("Escape")
    expect(player.button("Chat")).to_be_focused()


def test_sound_is_off_until_asked_for_and_then_remembered(player, new_rival):
    player.page.add_init_script(COUNT_NOTES)
    rival = face_rival(player, new_rival)
    trade_shots(player, rival, ["HIT"], targets=["E5"])
    player.waits_for("Your turn")
    assert player.page.evaluate("notes") == 0

    player.press("This game")
    player.page.get_by_label("Sound").check()
    player.page.reload()
    player.shoot("A2")
    assert player.page.evaluate("notes") == 0
    rival.answer("SUNK")
    player.waits_for("You win!")
    player.sees("2 of 2 shots hit (100%)")
    assert player.page.evaluate("notes") > 0
