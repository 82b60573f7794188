"""A tab that has slept holds an older copy of the game than the one that is stored."""

from tests.browser.cable import Cable
from tests.browser.player import ENEMY

MOVED = "This game has moved to another tab or device."
# As on a page that is frozen while another tab writes.
MISS_STORAGE_EVENTS = "addEventListener('storage', (event) => event.stopImmediatePropagation(), true)"


def test_sleeping_tab_cannot_commit_to_a_fleet_that_is_no_longer_stored(new_player):
    first = new_player()
    first.page.add_init_script(MISS_STORAGE_EVENTS)
    cable = Cable(first.page)
    first.face_computer()
    cable.cut("up", "down", "close")
    second = new_player(beside=first)
    second.page.goto(first.page.url)
    second.press("Shuffle")
    fleet = second.ships()
    second.page.close()

    first.press("Ready")
    first.sees(MOVED)
    first.press("Play here")
    first.press("Ready")
    first.waits_for("Your turn")
    first.page.reload()
    first.fire("A1")
    first.waits_for("Your turn")
    assert first.ships() == fleet


def test_sleeping_tab_cannot_roll_an_offline_game_back(new_player):
    first = new_player()
    first.page.add_init_script(MISS_STORAGE_EVENTS)
    first.visit("/single/easy")
    first.press("Ready")
    first.fire("A1")
    first.waits_for("Your turn")
    second = new_player(beside=first)
    second.visit("/single/easy")
    second.fire("A2")
    second.waits_for("Your turn")
    board = second.board(ENEMY)

    first.shoot("J10")
    first.sees(MOVED)
    first.press("Play here")
    first.waits_for("Your turn")
    assert first.board(ENEMY) == board
    second.sees(MOVED)
