"""The server has given a seat, and the page never hears of it."""

import pytest
from playwright.sync_api import expect

from devtools import wait_until
from tests.browser.rival import TINY, story


def lose_next_answer(player, pattern):
    """Returns the list that the ticket will be put in."""
    tickets = []

    def lose(route):
        tickets.append(route.fetch().json())
        route.abort()

    player.page.route(pattern, lose, times=1)
    return tickets


def seat_of(tickets):
    return "/room/{roomCode}/{seat}".format(**tickets[0])


@pytest.mark.parametrize("is_reloaded", [False, True])
def test_friend_gets_the_seat_that_was_taken_for_them(player, new_rival, is_reloaded):
    host = new_rival("rooms", rules=TINY)
    tickets = lose_next_answer(player, "**/seats")
    player.visit(f"/join/{host.code}")
    player.press("Join game")
    player.sees("The server cannot be reached.")
    if is_reloaded:
        player.page.reload()
    else:
        player.press("Join game")
    player.waits_for("Place your fleet")
    expect(player.page).to_have_url(player.url + seat_of(tickets))
    player.forgive("net::ERR_FAILED")


def test_reload_finds_the_room_and_the_match_again_and_the_next_game_is_a_new_one(player):
    page = player.page
    tickets = lose_next_answer(player, "**/rooms")
    player.visit("/computer/classic/easy")
    player.sees("The server cannot be reached.")
    page.reload()
    expect(page).to_have_url(player.url + seat_of(tickets))
    player.face_computer()
    assert page.url != player.url + seat_of(tickets)

    tickets = lose_next_answer(player, "**/matches")
    player.visit("/quick/classic")
    player.press("Find an opponent")
    player.sees("The server cannot be reached.")
    page.reload()
    expect(page).to_have_url(player.url + seat_of(tickets))
    page.get_by_role("link", name="Cancel").click()
    wait_until(lambda: "LEFT" in story(player, tickets[0]))
    player.forgive("net::ERR_FAILED")
