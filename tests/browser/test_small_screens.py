"""On a phone, with a keyboard and under a contrast theme, nothing that matters is lost."""

from playwright.sync_api import expect

from tests.browser.player import ENEMY
from tests.browser.rival import TINY, Sparring, face_rival, trade_shots

# Text that some box hides a part of. Only a name may be cut.
CUT_OFF = """() => [...document.querySelectorAll("main *, .bar *")]
  .filter((box) => box.textContent.trim() && !box.closest("bdi, .sr-only, .board, [role=log], select"))
  .filter((box) => getComputedStyle(box).overflowX !== "visible")
  .filter((box) => box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1)
  .map((box) => box.textContent)"""


def assert_whole(player):
    assert player.page.evaluate(CUT_OFF) == []
    assert player.page.evaluate("document.documentElement.scrollWidth") == 360


def test_long_names_give_way_to_the_words_around_them(new_player, new_rival):
    player = new_player(phone=True)
    rival = face_rival(player, new_rival, name="W" * 32, turnSeconds=120)
    place = player.centre(ENEMY, "A1")
    player.shoot("A1")
    rival.answer("HIT")
    expect(player.headline).to_contain_text("is aiming")
    assert_whole(player)
    assert player.centre(ENEMY, "A1") == place

    player.resign()
    player.page.get_by_role("link", name="Replay").tap()
    player.press("Last move")
    expect(player.headline).to_contain_text("wins")
    assert_whole(player)


def test_fire_stays_in_reach_with_twenty_ships_a_sinking_and_the_chat(new_player):
    player = new_player(phone=True)
    fleet = [{"ship": f"A_VERY_LONG_NAME_NO_{number}", "shape": ["*" * 5]} for number in range(19)]
    rules = {"size": 20, "ammo": 500, "fleet": [*fleet, {"ship": "THE_SMALLEST_OF_THEM_ALL", "shape": ["*"]}]}
    with Sparring(player, "classic", rules=rules) as rival:
        player.waits_for("Place your fleet")
        rival.targets = player.ships()["The smallest of them all"]
        player.press("Ready")
        player.fire(rival.cells[-1])
        expect(player.page.locator(".last-salvo")).to_contain_text(["sunk", "sunk"])
        assert_whole(player)
        player.page.evaluate("scrollTo(0, 0)")
        expect(player.button("Fire")).to_be_in_viewport(ratio=1)

        player.press("Chat")
        for shown in (player.button("Fire"), player.button("Send"), player.headline):
            expect(shown).to_be_in_viewport(ratio=1)
        fire, chat = player.button("Fire").bounding_box(), player.page.locator(".chat").bounding_box()
        assert fire["y"] + fire["height"] <= chat["y"]


def test_focus_is_never_dropped_and_an_arrival_is_announced(player, new_rival):
    ticket = player.open_room(rules=TINY)
    player.sit_at(ticket)
    player.waits_for("Place your fleet")
    new_rival(f"rooms/{ticket['roomCode']}/seats", name="Tern")
    expect(player.page.get_by_role("status").first).to_have_text("Tern is here.")

    rival = face_rival(player, new_rival)
    trade_shots(player, rival, ["HIT", "SUNK"], targets=["E5"])
    player.button("Rematch").press("Enter")
    expect(player.button("Rematch offered")).to_be_focused()
    rival.command("LEAVE")
    expect(player.headline).to_be_focused()


def test_contrast_theme_shows_the_chosen_game_and_weapon(player):
    def assert_one_stands_out():
        colours = player.page.get_by_role("radio").evaluate_all(
            "radios => radios.map((r) => [r.checked, getComputedStyle(r.parentElement).backgroundColor])"
        )
        (chosen,) = [colour for is_chosen, colour in colours if is_chosen]
        assert [colour for _, colour in colours].count(chosen) == 1

    player.page.emulate_media(forced_colors="active")
    player.visit()
    expect(player.page.get_by_role("radio")).to_have_count(7)
    assert_one_stands_out()
    with Sparring(player, "arsenal"):
        player.press("Ready")
        player.waits_for("Your turn")
        assert_one_stands_out()
