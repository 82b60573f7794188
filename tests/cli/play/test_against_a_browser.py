from tests.browser.conftest import browser, new_player, player  # noqa: F401
from tests.browser.player import CELLS


def test_terminal_joins_a_browser_by_its_link_and_wins(play, player):  # noqa: F811
    terminal = play(player.host("Heron"), "--name", "Gull")
    terminal.sees("Gull vs Heron")
    terminal.type("scatter", "")
    player.press("Ready")
    terminal.sees("Enemy waters")
    player.say("Good luck <b>")
    terminal.sees("<Heron> Good luck <b>")
    terminal.type("say <i>And you</i>")
    player.sees("<i>And you</i>")

    own = terminal.sea("Your fleet")
    water = [cell for cell in CELLS if own[cell[0], cell[1:]] == "."]
    for miss, hit in zip(water, player.ship_cells(), strict=False):
        assert player.fire(miss) == "miss"
        assert terminal.has_turn()
        terminal.fire(hit.lower(), (hit[0], hit[1:]))

    player.waits_for("Gull wins")
    terminal.sees("You win! You sank the whole fleet.")
    assert list(terminal.sea("Enemy waters").values()).count("@") == 17
    terminal.type("y")
    player.sees("Gull wants a rematch.")
    player.press("Rematch")
    terminal.sees("Place your fleet .* score 1-0")
