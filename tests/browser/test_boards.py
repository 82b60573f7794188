"""The naval screens for a player who cannot see them, or sees them on a small phone."""

from itertools import product

import pytest
from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.player import ENEMY, LAN_HOST, OWN, PHONE
from tests.browser.rival import Sparring

UPRIGHT, SIDEWAYS = PHONE["viewport"], {"width": 640, "height": 360}
# The app's own choice, then narrow and wide ones. A font that is not installed falls back to another.
FONTS = ["", "Roboto", "DejaVu Sans", "serif"]
BOAT = [{"ship": "BOAT", "shape": ["**"]}]

# What a screen reader is handed: each element that is added to the live region.
LISTEN = """(region) => {
  window.spoken = [];
  const note = ({ addedNodes }) => spoken.push(...[...addedNodes].map((node) => node.textContent));
  new MutationObserver((changes) => changes.forEach(note)).observe(region, { childList: true });
}"""


def fits_the_phone(player):
    return player.page.evaluate("document.documentElement.scrollWidth") == 360


def test_every_shot_is_announced_and_the_focus_stays_put(player):
    with Sparring(player, "classic", rules={"size": 5, "fleet": BOAT}) as rival:
        player.press("Ready")
        misses = [cell for cell in rival.rules.board.names if cell not in rival.cells][:2]
        field = player.page.get_by_label("Cell to fire at")
        player.tab_to(field)
        rival.targets = [cell for cell, label in player.board(OWN).items() if label == "water"]
        player.page.locator(".commentary[aria-live=polite]").evaluate(LISTEN)

        player.type_cells("F6")
        player.sees("Type a cell from A1 to E5.")
        field.clear()
        for cell in [*misses, *rival.cells]:
            expect(field).to_be_focused()
            player.type_cells(f" {cell.lower()} ")
            player.outcome(cell)
        player.waits_for("You win!")

    spoken = player.page.evaluate("spoken")
    answers = zip([*misses, *rival.cells], ["miss", "miss", "hit", "Boat sunk"], strict=True)
    assert spoken[::2] == [f"You fired. {cell}: {answer}." for cell, answer in answers]
    assert spoken[1::2] == [f"Gull fired. {cell}: miss." for cell in rival.targets[:3]]


@pytest.mark.parametrize(("game", "phone"), [("arsenal", False), ("xl", True)])
def test_axe_finds_nothing_from_placing_to_the_result(new_player, game, phone):
    player = new_player(phone=phone)
    with Sparring(player, game):
        expect(player.page.get_by_label("Layout")).to_be_enabled()
        assert_accessible(player.page)
        player.press("Ready")
        assert player.has_turn()
        player.page.get_by_label("Cell to fire at").fill("1x1 2x2 3x3 4x4 5x5" if game == "xl" else "B2")
        player.keys("Enter")
        player.outcome("1x1" if game == "xl" else "B2")
        assert player.has_turn()
        expect(player.page.get_by_role("button", name="Fire")).to_be_in_viewport(ratio=1)
        assert_accessible(player.page)
        player.resign()
        player.waits_for("Gull wins")
        assert_accessible(player.page)


def test_largest_sea_zooms_to_a_fingers_size_and_a_tap_only_aims(new_player):
    player = new_player(phone=True)
    with Sparring(player, "classic", rules={"size": 26, "fleet": BOAT}) as rival:
        player.waits_for("Place your fleet")
        assert fits_the_phone(player)
        player.press("Ready")
        assert player.has_turn()
        player.cell(ENEMY, "Z26").tap()
        player.press("Zoom")
        expect(player.cell(ENEMY, "Z26")).to_be_in_viewport()
        assert player.cell(ENEMY, "Z26").bounding_box()["width"] >= 39
        assert fits_the_phone(player)
        assert [player.fire(cell) for cell in rival.cells] == ["hit", "sunk"]
        player.waits_for("You win!")
    assert player.fired() == [[cell] for cell in rival.cells]


def test_marks_move_only_for_a_player_who_allows_motion(player):
    moving = """() => [...document.querySelectorAll(".board svg *")].some((part) => {
      const { animationName, animationDuration } = getComputedStyle(part);
      return animationName !== "none" && parseFloat(animationDuration) > 0.01;
    })"""
    with Sparring(player, "classic") as rival:
        player.press("Ready")
        player.fire(rival.cells[0])
        assert not player.page.evaluate(moving)
        player.page.emulate_media(reduced_motion="no-preference")
        assert player.page.evaluate(moving)


def assert_all_in_view(player, board):
    for size, font in product((UPRIGHT, SIDEWAYS), FONTS):
        player.page.evaluate("font => { document.body.style.fontFamily = font; }", font)
        player.page.set_viewport_size(size)
        expect(player.page.get_by_role("grid", name=board)).to_be_in_viewport(ratio=0.99)
        page = player.page.evaluate("[document.body.scrollWidth, document.documentElement.scrollHeight]")
        assert page == [size["width"], size["height"]], font


def test_phone_places_and_fires_without_scrolling_whichever_way_it_is_held(new_player, new_rival, cluster):
    host = new_player(phone=True, url=cluster.url.replace("127.0.0.1", LAN_HOST))
    code = host.host()[-6:]
    assert_all_in_view(host, OWN)

    rival = new_rival(f"rooms/{code}/seats")
    rival.ready()
    host.press("Ready")
    host.shoot("J10")
    rival.answer("MISS")
    assert host.outcome("J10") == "miss"
    assert_all_in_view(host, ENEMY)
