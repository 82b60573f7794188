"""Each press here carries its own time, so a slow machine cannot turn a double tap into two single ones."""

import time

from playwright.sync_api import expect

from tests.browser.player import ENEMY
from tests.browser.rival import Sparring, face_rival

# Where Menu is at the moment that it appears, and whether a finger there would press it.
WATCH_MENU = """() => new MutationObserver(() => {
  const menu = document.querySelector("[aria-label='Back to the menu']");
  const box = menu?.getBoundingClientRect();
  if (box) window.wasMenuLive ??= document.elementFromPoint(box.x + 9, box.y + 9) === menu;
}).observe(document.body, { childList: true, subtree: true })"""

COUNT_PRESSES = """() => {
  window.presses = 0;
  addEventListener("click", (click) => {
    if (click.composedPath().some((node) => node.role === "grid")) presses++;
  });
}"""


class Hands:
    def __init__(self, player):
        self._device = player.page.context.new_cdp_session(player.page)
        self._start = time.time()

    def click(self, box, *, at):
        place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            press = {"type": kind, "button": "left", "clickCount": 1, "timestamp": self._start + at}
            self._device.send("Input.dispatchMouseEvent", press | place)

    def enter(self, *, at):
        for kind in ("keyDown", "keyUp"):
            press = {"type": kind, "key": "Enter", "text": "\r", "timestamp": self._start + at}
            self._device.send("Input.dispatchKeyEvent", press | {"windowsVirtualKeyCode": 13})


def test_double_enter_on_ready_fires_nothing(player):
    player.face_computer()
    player.button("Ready").focus()
    hands = Hands(player)
    hands.enter(at=0)
    player.waits_for("Your turn")
    hands.enter(at=0.2)
    player.keys("ArrowRight", "Enter")
    player.outcome("A2")
    assert player.fired() == [["A2"]]


def test_result_cannot_be_pressed_as_it_appears_and_a_double_tap_on_rematch_moves_no_ship(
    new_player, new_rival
):
    player = new_player(phone=True)
    rival = face_rival(player, new_rival)
    player.page.evaluate(WATCH_MENU)
    rival.command("RESIGN")
    rival.command("REMATCH")
    player.sees("Gull wants a rematch.")
    # Not by a trial click: its retries scroll the page, and Rematch must stay where the board will be.
    expect(player.button("Rematch")).to_have_css("pointer-events", "auto")
    assert player.page.evaluate("wasMenuLive") is False

    rematch, hands = player.button("Rematch").bounding_box(), Hands(player)
    hands.click(rematch, at=0)
    player.waits_for("Place your fleet")
    # Ships lie at random, so the press is watched for on the board itself.
    player.page.evaluate(COUNT_PRESSES)
    hands.click(rematch, at=0.2)
    assert player.page.evaluate("presses") == 0
    hands.click(rematch, at=1)
    assert player.page.evaluate("presses") == 1


def test_new_game_asks_before_it_wipes_a_line(player):
    player.visit("/together/3")
    for dot in ("A1", "A3"):
        player.cell("Dots", dot).click()
    player.press("New game")
    player.press("Stay")
    player.sees("drew A1 to A3.")
    player.press("New game")
    player.page.get_by_role("dialog").get_by_role("button", name="New game").click()
    expect(player.page.get_by_text("drew A1 to A3.")).to_have_count(0)


def test_news_of_a_sinking_does_not_move_the_board_on_a_laptop(player):
    player.page.set_viewport_size({"width": 1366, "height": 640})
    with Sparring(player, "classic") as rival:
        player.press("Ready")
        player.waits_for("Your turn")
        place = player.centre(ENEMY, "A1")
        for cell in rival.fleet[-1].cells:
            player.fire(cell)
        assert player.outcome(cell) == "sunk"
        assert player.centre(ENEMY, "A1") == place
