"""The app under a translator that treats the page as Chrome's does, but keeps the words."""

import re

from playwright.sync_api import expect

from tests.browser.player import OWN
from tests.browser.rival import face_rival, trade_shots

TRANSLATOR = """{
  window.unguarded = [];
  const translate = () => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts) {
      const parent = text.parentElement;
      if (!parent.closest("#app") || parent.closest("font, option, svg, [translate=no]")) continue;
      if (!parent.matches("text-run")) unguarded.push(parent.outerHTML);
      const font = document.createElement("font");
      font.textContent = text.data;
      text.replaceWith(font);
    }
  };
  addEventListener("DOMContentLoaded", () => {
    translate();
    new MutationObserver(translate).observe(document.body, { subtree: true, childList: true });
  });
}"""


def translated(player):
    """All that the translator has been given on this screen. No text so far may have escaped `live-text`."""
    assert player.page.evaluate("unguarded") == []
    return " ".join(player.page.locator("font").all_text_contents())


def test_game_replay_coach_and_history_stay_live_and_cells_stay_as_they_are(player, new_rival):
    player.page.add_init_script(TRANSLATOR)
    rival = face_rival(player, new_rival, turnSeconds=120)
    trade_shots(player, rival, ["HIT"], targets=["E5"])
    player.sees("A1: hit")
    player.sees("E5: miss")
    assert "Your turn" in translated(player)
    assert not re.search(r"\b(A1|E5|[B-E])\b", translated(player))

    player.shoot("A2")
    rival.answer("SUNK")
    player.waits_for("You win!")
    player.page.get_by_role("link", name="Replay").click()
    player.press("Coach")
    player.sees("Next, A1")
    player.press("Next move")
    player.sees("Move 1 of 3")
    player.sees("Next, E5")
    player.press("Summary")
    player.sees("Skill:")
    assert "Skill:" in translated(player)

    player.visit("/history")
    player.sees("Gull")
    player.press("Clear")
    player.page.get_by_role("dialog").get_by_role("button", name="Clear").click()
    expect(player.page.get_by_text("Gull")).to_have_count(0)
    assert "History" in translated(player)


def test_menu_invitation_and_line_stay_live_and_the_code_stays_as_it_is(player):
    page = player.page
    page.add_init_script(TRANSLATOR)
    player.visit()
    page.get_by_role("radio", name="XL").check()
    player.sees("5 shaped ships on a 16×16 sea.")
    player.press("Rules and clock")
    page.get_by_label("Sea", exact=True).select_option(label="15×15")
    player.press("Done")
    player.sees("on a 15×15 sea.")
    player.press("Host a game")
    assert player.ships(OWN)
    code = page.get_by_label("Join link").input_value()[-6:]
    player.sees(code)
    assert code not in translated(player)

    player.visit(f"/join/{code}")
    player.waits_for("You are invited")
    assert "is waiting in room" in translated(player)
    assert code not in translated(player)

    player.visit("/together/4")
    for dot in ("A1", "A2"):
        page.locator(f"[data-dot={dot}]").click()
    player.waits_for("Blue to draw")
    player.sees("Orange drew A1 to A2.")
    assert "A1" not in translated(player)
