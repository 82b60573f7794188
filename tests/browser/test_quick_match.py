from playwright.sync_api import expect

from devtools import wait_until
from tests.browser.axe import assert_accessible
from tests.browser.cable import Cable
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
    player.sees("Each turn has 60 seconds, and placing your fleet 60 seconds.")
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
    stranger.ready()
    player.press("Ready")
    stranger.hears("READIED", seat="host")
    stranger.command("RESIGN")
    player.waits_for("You win!")
    stranger.disconnect()
    expect(player.page.get_by_role("link", name="Play again")).to_be_visible()
    stranger.connect()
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


def test_seat_granted_after_the_player_has_gone_is_given_back_on_an_older_gateway(player):
    held = []

    def as_released(route):
        if route.request.method == "POST":
            held.append(route)
        else:
            route.fulfill(status=405, json={"type": "method-not-allowed", "detail": "No."})

    player.page.route("**/matches", as_released)
    player.visit("/quick/classic")
    player.press("Find an opponent")
    player.waits_for(SEEKING)
    player.page.get_by_role("link", name="Fleetfire menu").click()
    player.waits_for("Fleetfire")
    with player.page.expect_response(lambda response: response.request.method == "POST") as answer:
        held[0].continue_()
    wait_until(lambda: "LEFT" in story(player, answer.value.json()))
    player.waits_for("Fleetfire")
    player.page.close()
    player.forgive("status of 405")


def test_player_who_missed_a_stranger_asks_again(player, new_rival):
    ticket = seek(player)
    player.page.goto("about:blank")
    wait_until(lambda: "AWAY" in story(player, ticket))
    stranger = new_rival("matches", name="Gull")
    assert stranger.seat == "host"

    player.visit(f"/room/{ticket['roomCode']}/host")
    player.waits_for("Place your fleet")
    assert player.page.url.endswith(f"/room/{stranger.code}/guest")


def waiting(player):
    return player.page.request.get(f"{player.url}/api/v2/matches").json()["waiting"]["classic"]


def test_backing_out_needs_neither_an_answer_nor_a_socket(player):
    def lose_answer(route):
        if route.request.method == "POST":
            tickets.append(route.fetch().json())
        else:
            route.continue_()

    tickets = []
    player.page.route("**/matches", lose_answer)
    player.visit("/quick/classic")
    player.press("Find an opponent")
    wait_until(lambda: player.page.title() and tickets)
    player.page.get_by_role("link", name="Cancel").click()
    wait_until(lambda: "LEFT" in story(player, tickets[0]))
    # Unrouting lets the held request go on, as a repeat that comes after its withdrawal.
    with player.page.expect_response(lambda response: response.status == 409):
        player.page.unroute("**/matches")

    cable = Cable(player.page)
    ticket = seek(player)
    cable.cut("up", "down")
    player.page.get_by_role("link", name="Cancel").click()
    wait_until(lambda: "LEFT" in story(player, ticket))
    assert waiting(player) == 0
    player.forgive("status of 409")


def test_two_tabs_do_not_meet_and_the_menu_counts_them(new_player):
    first, onlooker = new_player(), new_player()
    second = new_player(beside=first)
    assert [seek(tab)["seat"] for tab in (first, second)] == ["host", "host"]
    onlooker.visit()
    expect(onlooker.page.get_by_role("link", name="Quick match")).to_contain_text("2 waiting")
    for tab in (first, second):
        tab.page.get_by_role("link", name="Cancel").click()
    wait_until(lambda: waiting(onlooker) == 0)


def test_only_whoever_stayed_in_a_match_that_never_began_asks_again(player, new_rival):
    ticket = seek(player)
    bot = new_rival("matches", name="Gull", bot=True)
    expect(player.page.get_by_role("banner")).to_contain_text("GullBot")
    assert_accessible(player.page)
    player.press("Ready")
    with player.page.expect_request("**/matches") as again:
        bot.command("LEAVE")
    assert again.value.post_data_json["after"] == ticket["roomCode"]
    player.sees("Waiting for 0:")
    player.sees("That match fell through before it began, so nobody won it. You are first in line.")

    stranger = new_rival("matches")
    player.waits_for("Place your fleet")
    player.requests.clear()
    player.press("Leave")
    player.page.get_by_role("dialog").get_by_role("button", name="Leave").click()
    assert stranger.hears("FINISHED")["winner"] is None
    player.waits_for("Fleetfire")
    expect(player.games).to_have_count(0)
    assert not any("classic" in request for request in player.requests)


def test_older_gateway_is_asked_without_the_fields_that_it_refuses(player):
    def as_released(route):
        if set(route.request.post_data_json or ()) <= {"game", "name"}:
            route.continue_()
        else:
            route.fulfill(status=400, json={"type": "bad-request", "detail": "Unknown field."})

    player.page.route("**/matches", as_released)
    seek(player)
    player.page.get_by_role("link", name="Cancel").click()
    wait_until(lambda: player.page.title() and waiting(player) == 0)
    player.forgive("status of 400")
