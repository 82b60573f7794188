from playwright.sync_api import expect

from devtools import wait_until
from tests.browser.axe import assert_accessible
from tests.browser.rival import story

SEEKING = "Looking for an opponent"


def seek(player, game="classic"):
    """Returns the ticket once the player waits in a room."""
    player.visit(f"/quick/{game}")
    with player.page.expect_response("**/matches") as answer:
        player.press("Find an opponent")
    player.sees("Waiting for 0:")
    return answer.value.json()


def test_terms_come_first_and_the_wait_outlives_a_reload(player, new_rival):
    player.visit("/quick/classic")
    player.sees("Each turn has 60 seconds.")
    player.sees("your fleet is shown when the game ends")
    assert_accessible(player.page)
    assert not any("matches" in request for request in player.requests)

    player.press("Find an opponent")
    player.sees("Waiting for 0:")
    player.page.reload()
    player.sees("Waiting for 0:")
    assert_accessible(player.page)

    stranger = new_rival("matches", name="Gull")
    opened = stranger.hears("OPENED")
    assert (stranger.seat, opened["turnSeconds"], opened["verified"]) == ("guest", 60, True)
    player.waits_for("Place your fleet")
    expect(player.page).to_have_title("Gull is here · Fleetfire")
    stranger.command("LEAVE")
    player.sees("Gull has left the room.")
    expect(player.page.get_by_role("link", name="Play again")).to_have_attribute("href", "/quick/classic")


def test_every_way_out_of_the_wait_gives_up_the_place(player):
    for link, headline in [
        ("Cancel", "Fleetfire"),
        ("Fleetfire menu", "Fleetfire"),
        ("Play the computer instead", "Place your fleet"),
    ]:
        ticket = seek(player)
        player.page.get_by_role("link", name=link).click()
        player.waits_for(headline)
        wait_until(lambda ticket=ticket: "LEFT" in story(player, ticket))
        expect(player.page.get_by_text(ticket["roomCode"])).to_have_count(0)


def test_seat_granted_after_the_player_has_gone_is_given_back(player):
    held = []
    player.page.route("**/matches", lambda route: held.append(route))
    player.visit("/quick/classic")
    player.press("Find an opponent")
    player.waits_for(SEEKING)
    player.page.get_by_role("link", name="Fleetfire menu").click()
    player.waits_for("Fleetfire")
    with player.page.expect_response("**/matches") as answer:
        held[0].continue_()
    wait_until(lambda: "LEFT" in story(player, answer.value.json()))
    player.waits_for("Fleetfire")


def test_player_who_missed_a_stranger_asks_again(player, new_rival):
    ticket = seek(player)
    player.page.goto("about:blank")
    wait_until(lambda: "AWAY" in story(player, ticket))
    stranger = new_rival("matches", name="Gull")
    assert stranger.seat == "host"

    player.visit(f"/room/{ticket['roomCode']}/host")
    player.waits_for("Place your fleet")
    assert player.page.url.endswith(f"/room/{stranger.code}/guest")
